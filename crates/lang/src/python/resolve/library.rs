//! Python's built-in names, and what its containers do with their items.

use sextant_resolve::language::Family::{self, Future, Map, Sequence};
use sextant_resolve::language::Shape::{
    self, Argument, Either, Element, Item, Of, Plain, Receiver, Returned, Tuple, TypeOf,
};
use sextant_resolve::language::{Foreign, Library, Returns, Words};

pub(super) static LIBRARY: Library = Library {
    family,
    function,
    returns: Returns::Anything,
    method,
    passes: |_, _| &[],
    stores: |family, name| matches!((family, name), (Sequence, "add" | "append")),
    accumulates: |_| false,
    returns_type_argument: |_| None,
    is_error_case: |_| false,
    is_untyped_field: |_| true,
    map_element: Item(0),
    iterate: &["__iter__", "__aiter__"],
    next: &["__next__", "__anext__"],
    index: &["__getitem__"],
    enter: &["__enter__", "__aenter__"],
    call: &["__call__"],
    descriptor: Some("__get__"),
};

/// The top-level package that something comes from, with backports under the name they mirror.
fn package(of: Foreign<'_>) -> &str {
    match of.module.split('.').next().unwrap_or_default() {
        "" => "builtins",
        "typing_extensions" => "typing",
        package => package,
    }
}

fn family(of: Foreign<'_>) -> Family {
    match (package(of), of.name) {
        ("builtins", "list" | "set" | "frozenset")
        | ("typing", "List" | "FrozenSet" | "Deque" | "AbstractSet")
        | (
            "typing" | "collections",
            "Set" | "Sequence" | "MutableSequence" | "MutableSet" | "Collection" | "Iterable"
            | "Iterator" | "Generator" | "AsyncIterable" | "AsyncIterator" | "AsyncGenerator"
            | "ValuesView" | "KeysView",
        )
        | ("collections", "deque")
        | ("queue" | "asyncio" | "multiprocessing", "Queue")
        | ("weakref", "WeakSet") => Sequence,
        ("builtins", "dict" | "frozendict")
        | ("typing", "Dict" | "DefaultDict")
        | ("typing" | "collections", "Mapping" | "MutableMapping" | "OrderedDict" | "ChainMap")
        | ("collections", "defaultdict")
        | ("weakref", "WeakKeyDictionary" | "WeakValueDictionary") => Map,
        ("typing" | "collections", "Awaitable")
        | ("typing", "ContextManager" | "AsyncContextManager")
        | ("asyncio" | "concurrent", "Future" | "Task")
        | ("contextlib", "AbstractContextManager") => Future,
        ("contextvars", "ContextVar") => Family::Cell,
        ("typing", "Final" | "ClassVar" | "Annotated") => Family::Wrapper,
        ("typing", "Optional" | "Union") => Family::Union,
        ("builtins", "type") | ("typing", "Type") => Family::Class,
        ("builtins", "object") | ("typing", "Generic" | "Protocol") | ("abc", "ABC") => {
            Family::Marker
        }
        (_, "Any" | "Callable" | "Coroutine" | "Self" | "Mock" | "MagicMock" | "AsyncMock")
        | ("types", "ModuleType") => Family::Unknown,
        _ => Family::Other,
    }
}

fn method(family: Family, name: &str) -> Option<Shape> {
    Some(match (family, name) {
        (Sequence, "pop" | "popleft" | "get" | "get_nowait" | "__next__")
        | (Future, "result")
        | (Family::Cell, "get") => Item(0),
        (Sequence | Map, "copy" | "union" | "difference" | "intersection") => Receiver,
        (Map, "get" | "pop" | "setdefault") => Either(&[Item(1), Argument(1)]),
        (Map, "keys") => Of(Sequence, &[Item(0)]),
        (Map, "values") => Of(Sequence, &[Item(1)]),
        (Map, "items") => Of(Sequence, &[Tuple(&[Item(0), Item(1)])]),
        (Map, "popitem") => Tuple(&[Item(0), Item(1)]),
        (
            Family::Other,
            "strip" | "lstrip" | "rstrip" | "lower" | "upper" | "format" | "join" | "encode"
            | "decode",
        ) => Plain,
        (Family::Other, "split" | "rsplit" | "splitlines" | "partition" | "rpartition") => {
            Of(Sequence, &[Plain])
        }
        _ => return None,
    })
}

fn function(of: Foreign<'_>) -> Option<Shape> {
    const ITEM: Shape = Element(&Argument(0));
    Some(match (package(of), of.name) {
        ("builtins", "list" | "set" | "frozenset" | "tuple" | "sorted" | "reversed" | "iter")
        | ("collections", "deque")
        | ("itertools", "islice") => Of(Sequence, &[ITEM]),
        ("itertools", "chain") => Of(Sequence, &[Either(&[ITEM, Element(&Argument(1))])]),
        ("builtins", "filter") => Of(Sequence, &[Element(&Argument(1))]),
        ("builtins", "map") => Of(Sequence, &[Returned(0)]),
        ("builtins", "enumerate") => Of(Sequence, &[Tuple(&[Plain, ITEM])]),
        ("builtins", "zip") => {
            Of(Sequence, &[Tuple(&[ITEM, Element(&Argument(1)), Element(&Argument(2))])])
        }
        ("builtins", "next" | "anext" | "min" | "max") => ITEM,
        ("copy", "copy" | "deepcopy" | "replace")
        | ("dataclasses", "replace")
        | ("contextlib", "closing")
        | ("weakref", "proxy") => Argument(0),
        ("collections", "defaultdict") => Of(Map, &[Shape::Unknown, Returned(0)]),
        ("weakref", "ref") => Shape::Giving(&Argument(0)),
        ("builtins", "type") => TypeOf(&Argument(0)),
        ("builtins", "str" | "bytes" | "bytearray" | "int" | "float" | "bool" | "len" | "repr")
        | ("builtins" | "re", "compile")
        | ("builtins" | "io" | "os" | "codecs" | "tokenize" | "wave", "open")
        | ("gzip" | "bz2" | "lzma" | "tarfile", "open")
        | ("logging", "getLogger") => Plain,
        ("builtins", "range") => Of(Sequence, &[Plain]),
        // Classes whose instances stand in for some other value.
        ("types", "SimpleNamespace")
        | ("typing", "TypeVar" | "NewType")
        | ("pydantic" | "sqlmodel", "Field")
        | ("werkzeug", "LocalProxy")
        | ("django", "SimpleLazyObject") => Shape::Unknown,
        _ => return None,
    })
}

/// Whether a decorator from outside the standard library makes a method read like a field.
pub(crate) fn is_library_property(package: &str, name: &str) -> bool {
    matches!(
        (package, name),
        ("django" | "werkzeug" | "kombu" | "propcache" | "cached_property", "cached_property")
            | ("django" | "astropy", "classproperty")
    )
}

/// Those of every version of Python 3, up to 3.15.
pub(crate) static BUILTINS: Words = Words::new(
    "\
    ArithmeticError AssertionError AttributeError BaseException BaseExceptionGroup \
    BlockingIOError BrokenPipeError BufferError BytesWarning ChildProcessError \
    ConnectionAbortedError ConnectionError ConnectionRefusedError ConnectionResetError \
    DeprecationWarning EOFError Ellipsis EncodingWarning EnvironmentError Exception \
    ExceptionGroup False FileExistsError FileNotFoundError FloatingPointError FutureWarning \
    GeneratorExit IOError ImportCycleError ImportError ImportWarning IndentationError IndexError \
    InterruptedError IsADirectoryError KeyError KeyboardInterrupt LookupError MemoryError \
    ModuleNotFoundError NameError None NotADirectoryError NotImplemented NotImplementedError \
    OSError OverflowError PendingDeprecationWarning PermissionError ProcessLookupError \
    PythonFinalizationError RecursionError ReferenceError ResourceWarning RuntimeError \
    RuntimeWarning StopAsyncIteration StopIteration SyntaxError SyntaxWarning SystemError \
    SystemExit TabError TimeoutError True TypeError UnboundLocalError UnicodeDecodeError \
    UnicodeEncodeError UnicodeError UnicodeTranslateError UnicodeWarning UserWarning ValueError \
    Warning WindowsError ZeroDivisionError abs aiter all anext any ascii bin bool breakpoint \
    bytearray bytes callable chr classmethod compile complex copyright credits delattr dict dir \
    divmod enumerate eval exec exit filter float format frozendict frozenset getattr globals \
    hasattr hash help hex id input int isinstance issubclass iter len license list locals map \
    max memoryview min next object oct open ord pow print property quit range repr reveal_locals \
    reveal_type reversed round sentinel set setattr slice sorted staticmethod str sum super tuple type \
    vars zip",
);

pub(super) static STANDARD_MODULES: Words = Words::new(
    "\
    __future__ _thread abc aifc annotationlib argparse array ast asynchat asyncio asyncore \
    atexit audioop base64 bdb binascii bisect builtins bz2 cProfile calendar cgi cgitb chunk \
    cmath cmd code codecs codeop collections colorsys compileall compression concurrent \
    configparser contextlib contextvars copy copyreg crypt csv ctypes curses dataclasses \
    datetime dbm decimal difflib dis distutils doctest email encodings ensurepip enum errno \
    faulthandler fcntl filecmp fileinput fnmatch fractions ftplib functools gc genericpath \
    getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac html http imaplib imghdr \
    imp importlib inspect io ipaddress itertools json keyword lib2to3 linecache locale logging \
    lzma mailbox mailcap marshal math mimetypes mmap modulefinder msilib msvcrt multiprocessing \
    netrc nis nntplib nt ntpath nturl2path numbers opcode operator optparse os ossaudiodev \
    pathlib pdb pickle pickletools pipes pkgutil platform plistlib poplib posix posixpath pprint \
    profile pstats pty pwd py_compile pyclbr pydoc pydoc_data pyexpat queue quopri random re \
    readline reprlib resource rlcompleter runpy sched secrets select selectors shelve shlex \
    shutil signal site smtpd smtplib sndhdr socket socketserver spwd sqlite3 sre_compile \
    sre_constants sre_parse ssl stat statistics string stringprep struct subprocess sunau \
    symtable sys sysconfig syslog tabnanny tarfile telnetlib tempfile termios textwrap threading \
    time timeit tkinter token tokenize tomllib trace traceback tracemalloc tty turtle types \
    typing typing_extensions unicodedata unittest urllib uu uuid venv warnings wave weakref \
    webbrowser winreg winsound wsgiref xdrlib xml xmlrpc zipapp zipfile zipimport zlib zoneinfo",
);
