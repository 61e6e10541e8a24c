//! The public types of the JDK's most used packages, as of version 25.

use sextant_resolve::language::Words;

/// Whether a package has a type of this name; none if the package is not listed.
pub(super) fn has_type(package: &str, name: &str) -> Option<bool> {
    PACKAGES.iter().find(|it| it.0 == package).map(|it| it.1.contains(name))
}

/// Whether any of them, or `java.lang`, has a type of this name.
pub(super) fn is_standard_name(name: &str) -> bool {
    super::standard::LANG.contains(name)
        || name == "Entry"
        || PACKAGES.iter().any(|it| it.1.contains(name))
}

/// Whether this is the last step in the name of one of them, or of `java.lang`.
pub(super) fn may_end_with(step: &str) -> bool {
    step == "lang" || PACKAGES.iter().any(|it| it.0.rsplit('.').next() == Some(step))
}

static PACKAGES: [(&str, Words); 16] = [
    (
        "java.io",
        Words::new(
            "BufferedInputStream BufferedOutputStream BufferedReader BufferedWriter \
            ByteArrayInputStream ByteArrayOutputStream CharArrayReader CharArrayWriter \
            CharConversionException Closeable Console DataInput DataInputStream DataOutput \
            DataOutputStream EOFException Externalizable File FileDescriptor FileFilter \
            FileInputStream FileNotFoundException FileOutputStream FilePermission FileReader \
            FileWriter FilenameFilter FilterInputStream FilterOutputStream FilterReader \
            FilterWriter Flushable IOError IOException InputStream InputStreamReader \
            InterruptedIOException InvalidClassException InvalidObjectException \
            LineNumberInputStream LineNumberReader NotActiveException NotSerializableException \
            ObjectInput ObjectInputFilter ObjectInputStream ObjectInputValidation ObjectOutput \
            ObjectOutputStream ObjectStreamClass ObjectStreamConstants ObjectStreamException \
            ObjectStreamField OptionalDataException OutputStream OutputStreamWriter \
            PipedInputStream PipedOutputStream PipedReader PipedWriter PrintStream PrintWriter \
            PushbackInputStream PushbackReader RandomAccessFile Reader SequenceInputStream \
            Serial Serializable SerializablePermission StreamCorruptedException StreamTokenizer \
            StringBufferInputStream StringReader StringWriter SyncFailedException \
            UTFDataFormatException UncheckedIOException UnsupportedEncodingException \
            WriteAbortedException Writer",
        ),
    ),
    (
        "java.lang.annotation",
        Words::new(
            "Annotation AnnotationFormatError AnnotationTypeMismatchException Documented \
            ElementType IncompleteAnnotationException Inherited Native Repeatable Retention \
            RetentionPolicy Target",
        ),
    ),
    (
        "java.lang.reflect",
        Words::new(
            "AccessFlag AccessibleObject AnnotatedArrayType AnnotatedElement \
            AnnotatedParameterizedType AnnotatedType AnnotatedTypeVariable AnnotatedWildcardType \
            Array ClassFileFormatVersion Constructor Executable Field GenericArrayType \
            GenericDeclaration GenericSignatureFormatError InaccessibleObjectException \
            InvocationHandler InvocationTargetException MalformedParameterizedTypeException \
            MalformedParametersException Member Method Modifier Parameter ParameterizedType \
            Proxy RecordComponent ReflectPermission Type TypeVariable \
            UndeclaredThrowableException WildcardType",
        ),
    ),
    ("java.math", Words::new("BigDecimal BigInteger MathContext RoundingMode")),
    (
        "java.net",
        Words::new(
            "Authenticator BindException CacheRequest CacheResponse ConnectException \
            ContentHandler ContentHandlerFactory CookieHandler CookieManager CookiePolicy \
            CookieStore DatagramPacket DatagramSocket DatagramSocketImpl \
            DatagramSocketImplFactory FileNameMap HttpCookie HttpRetryException \
            HttpURLConnection IDN Inet4Address Inet6Address InetAddress InetSocketAddress \
            InterfaceAddress JarURLConnection MalformedURLException MulticastSocket \
            NetPermission NetworkInterface NoRouteToHostException PasswordAuthentication \
            PortUnreachableException ProtocolException ProtocolFamily Proxy ProxySelector \
            ResponseCache SecureCacheResponse ServerSocket Socket SocketAddress SocketException \
            SocketImpl SocketImplFactory SocketOption SocketOptions SocketPermission \
            SocketTimeoutException StandardProtocolFamily StandardSocketOptions URI \
            URISyntaxException URL URLClassLoader URLConnection URLDecoder URLEncoder \
            URLPermission URLStreamHandler URLStreamHandlerFactory UnixDomainSocketAddress \
            UnknownHostException UnknownServiceException",
        ),
    ),
    (
        "java.nio",
        Words::new(
            "Buffer BufferOverflowException BufferUnderflowException ByteBuffer ByteOrder \
            CharBuffer DoubleBuffer FloatBuffer IntBuffer InvalidMarkException LongBuffer \
            MappedByteBuffer ReadOnlyBufferException ShortBuffer",
        ),
    ),
    (
        "java.nio.charset",
        Words::new(
            "CharacterCodingException Charset CharsetDecoder CharsetEncoder CoderMalfunctionError \
            CoderResult CodingErrorAction IllegalCharsetNameException MalformedInputException \
            StandardCharsets UnmappableCharacterException UnsupportedCharsetException",
        ),
    ),
    (
        "java.nio.file",
        Words::new(
            "AccessDeniedException AccessMode AtomicMoveNotSupportedException \
            ClosedDirectoryStreamException ClosedFileSystemException ClosedWatchServiceException \
            CopyOption DirectoryIteratorException DirectoryNotEmptyException DirectoryStream \
            FileAlreadyExistsException FileStore FileSystem FileSystemAlreadyExistsException \
            FileSystemException FileSystemLoopException FileSystemNotFoundException FileSystems \
            FileVisitOption FileVisitResult FileVisitor Files InvalidPathException LinkOption \
            LinkPermission NoSuchFileException NotDirectoryException NotLinkException OpenOption \
            Path PathMatcher Paths ProviderMismatchException ProviderNotFoundException \
            ReadOnlyFileSystemException SecureDirectoryStream SimpleFileVisitor \
            StandardCopyOption StandardOpenOption StandardWatchEventKinds WatchEvent WatchKey \
            WatchService Watchable",
        ),
    ),
    (
        "java.text",
        Words::new(
            "Annotation AttributedCharacterIterator AttributedString Bidi BreakIterator \
            CharacterIterator ChoiceFormat CollationElementIterator CollationKey Collator \
            CompactNumberFormat DateFormat DateFormatSymbols DecimalFormat DecimalFormatSymbols \
            FieldPosition Format ListFormat MessageFormat Normalizer NumberFormat ParseException \
            ParsePosition RuleBasedCollator SimpleDateFormat StringCharacterIterator",
        ),
    ),
    (
        "java.time",
        Words::new(
            "Clock DateTimeException DayOfWeek Duration Instant InstantSource LocalDate \
            LocalDateTime LocalTime Month MonthDay OffsetDateTime OffsetTime Period Year \
            YearMonth ZoneId ZoneOffset ZonedDateTime",
        ),
    ),
    (
        "java.util",
        Words::new(
            "AbstractCollection AbstractList AbstractMap AbstractQueue AbstractSequentialList \
            AbstractSet ArrayDeque ArrayList Arrays Base64 BitSet Calendar Collection \
            Collections Comparator ConcurrentModificationException Currency Date Deque \
            Dictionary DoubleSummaryStatistics DuplicateFormatFlagsException EmptyStackException \
            EnumMap EnumSet Enumeration EventListener EventListenerProxy EventObject \
            FormatFlagsConversionMismatchException Formattable FormattableFlags Formatter \
            FormatterClosedException GregorianCalendar HashMap HashSet Hashtable HexFormat \
            IdentityHashMap IllegalFormatCodePointException IllegalFormatConversionException \
            IllegalFormatException IllegalFormatFlagsException IllegalFormatPrecisionException \
            IllegalFormatWidthException IllformedLocaleException InputMismatchException \
            IntSummaryStatistics InvalidPropertiesFormatException Iterator LinkedHashMap \
            LinkedHashSet LinkedList List ListIterator ListResourceBundle Locale \
            LongSummaryStatistics Map MissingFormatArgumentException MissingFormatWidthException \
            MissingResourceException NavigableMap NavigableSet NoSuchElementException Objects \
            Observable Observer Optional OptionalDouble OptionalInt OptionalLong \
            PrimitiveIterator PriorityQueue Properties PropertyPermission PropertyResourceBundle \
            Queue Random RandomAccess ResourceBundle Scanner SequencedCollection SequencedMap \
            SequencedSet ServiceConfigurationError ServiceLoader Set SimpleTimeZone SortedMap \
            SortedSet Spliterator Spliterators SplittableRandom Stack StringJoiner \
            StringTokenizer TimeZone Timer TimerTask TooManyListenersException TreeMap TreeSet \
            UUID UnknownFormatConversionException UnknownFormatFlagsException Vector WeakHashMap",
        ),
    ),
    (
        "java.util.concurrent",
        Words::new(
            "AbstractExecutorService ArrayBlockingQueue BlockingDeque BlockingQueue \
            BrokenBarrierException Callable CancellationException CompletableFuture \
            CompletionException CompletionService CompletionStage ConcurrentHashMap \
            ConcurrentLinkedDeque ConcurrentLinkedQueue ConcurrentMap ConcurrentNavigableMap \
            ConcurrentSkipListMap ConcurrentSkipListSet CopyOnWriteArrayList CopyOnWriteArraySet \
            CountDownLatch CountedCompleter CyclicBarrier DelayQueue Delayed Exchanger \
            ExecutionException Executor ExecutorCompletionService ExecutorService Executors Flow \
            ForkJoinPool ForkJoinTask ForkJoinWorkerThread Future FutureTask LinkedBlockingDeque \
            LinkedBlockingQueue LinkedTransferQueue Phaser PriorityBlockingQueue RecursiveAction \
            RecursiveTask RejectedExecutionException RejectedExecutionHandler RunnableFuture \
            RunnableScheduledFuture ScheduledExecutorService ScheduledFuture \
            ScheduledThreadPoolExecutor Semaphore StructureViolationException \
            StructuredTaskScope SubmissionPublisher SynchronousQueue ThreadFactory \
            ThreadLocalRandom ThreadPoolExecutor TimeUnit TimeoutException TransferQueue",
        ),
    ),
    (
        "java.util.concurrent.atomic",
        Words::new(
            "AtomicBoolean AtomicInteger AtomicIntegerArray AtomicIntegerFieldUpdater AtomicLong \
            AtomicLongArray AtomicLongFieldUpdater AtomicMarkableReference AtomicReference \
            AtomicReferenceArray AtomicReferenceFieldUpdater AtomicStampedReference \
            DoubleAccumulator DoubleAdder LongAccumulator LongAdder",
        ),
    ),
    (
        "java.util.function",
        Words::new(
            "BiConsumer BiFunction BiPredicate BinaryOperator BooleanSupplier Consumer \
            DoubleBinaryOperator DoubleConsumer DoubleFunction DoublePredicate DoubleSupplier \
            DoubleToIntFunction DoubleToLongFunction DoubleUnaryOperator Function \
            IntBinaryOperator IntConsumer IntFunction IntPredicate IntSupplier \
            IntToDoubleFunction IntToLongFunction IntUnaryOperator LongBinaryOperator \
            LongConsumer LongFunction LongPredicate LongSupplier LongToDoubleFunction \
            LongToIntFunction LongUnaryOperator ObjDoubleConsumer ObjIntConsumer ObjLongConsumer \
            Predicate Supplier ToDoubleBiFunction ToDoubleFunction ToIntBiFunction ToIntFunction \
            ToLongBiFunction ToLongFunction UnaryOperator",
        ),
    ),
    ("java.util.regex", Words::new("MatchResult Matcher Pattern PatternSyntaxException")),
    (
        "java.util.stream",
        Words::new(
            "BaseStream Collector Collectors DoubleStream Gatherer Gatherers IntStream LongStream \
            Stream StreamSupport",
        ),
    ),
];
