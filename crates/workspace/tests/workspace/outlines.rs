//! What `structure` shows of components and schemas.

use insta::assert_snapshot;

use crate::Bench;

#[test]
fn a_component_shows_its_props_state_and_handlers() {
    let bench = Bench::new(
        r#"
=== editor.tsx
export const Editor = forwardRef((props: Props, ref) => {
  const { user, onSave } = props;
  const [draft, setDraft] = useState(user);
  const title = user.name.trim();
  useEffect(() => {
    track("BODY");
  }, []);
  const save = async () => {
    await onSave(draft);
  };
  if (!title) return null;
  return <form ref={ref} onSubmit={save} />;
});
export function makeCounter() {
  let count = 0;
  function add(step: number) {
    count += step;
    announce("BODY", count);
  }
  const reset = () => {
    count = 0;
  };
  return { add, reset };
}
export function plain(items: Item[]) {
  const first = pick(items);
  const isLate = (it: Item) => it.late;
  log(first);
  for (const item of items) {
    if (isLate(item)) remind(item, "BODY");
    else archive(item, "BODY");
  }
  return first;
}
"#,
    );
    assert_snapshot!(bench.ok("structure editor.tsx"), @"
    ## Code Structure
    - **Files**: 1

    ### editor.tsx
    ```tsx
    1: export const Editor = forwardRef((props: Props, ref) => …
    2:   const { user, onSave } = props
    3:   const [draft, setDraft] = useState(user)
    5:   useEffect(() => …
    8:   const save = async () => …
    14: export function makeCounter()
    16:   function add(step: number) …
    20:   const reset = () => …
    25: export function plain(items: Item[])
    ```
    ");
}

#[test]
fn a_schema_shows_its_fields_and_no_secret() {
    let bench = Bench::new(
        r#"
=== schema.ts
export const User = z
  .object({
    // As it is shown.
    name: z.string().min(1),
    address: z.object({
      city: z.string(),
    }),
  })
  .refine((user) => {
    return check({
      inner: user,
    });
  });
export default defineConfig({
  port: 3001,
  password: "hunter2-Xk29fj3Lq",
});
=== models.py
class Book(Model):
    title = CharField(max_length=100)
    author = ForeignKey(
        Author,
        on_delete=CASCADE,
    )
    plural = "books"
QUERY = """(
    kind: not a key
)"""
"#,
    );
    assert_snapshot!(bench.ok("structure schema.ts models.py"), @r#"
    ## Code Structure
    - **Files**: 2

    ### schema.ts
    ```typescript
    1: export const User = z.object( …
    4:   name: z.string().min(1)
    5:   address: z.object({ city: z.string() })
    14: export default defineConfig({ port: 3001, password: "[redacted]" })
    [redacted] hides a secret and is not the file's text: never write it to a file.
    ```

    ### models.py
    ```python
    1: class Book(Model)
    2:   title = CharField(max_length=100)
    3:   author = ForeignKey(Author, on_delete=CASCADE)
    7:   plural
    8: QUERY
    ```
    "#);
}

#[test]
fn brackets_in_a_type_do_not_cut_a_row_short_unmarked() {
    let bench = Bench::new(
        r#"
=== recipe.py
class Recipe(Model):
    slug: Annotated[str, Field(strict=True, title="a)")] = ""
    tags: Annotated[list, Field(strict=True)] = []
=== board.tsx
export function Board() {
  const [rows, setRows] = useState<
    Row[]
  >([]);
  const size = useSize(rows,
    limit);
  if (!rows) return null;
  if (!size) return null;
  return <Table rows={rows} />;
}
"#,
    );
    assert_snapshot!(bench.ok("structure recipe.py board.tsx"), @r#"
    ## Code Structure
    - **Files**: 2

    ### recipe.py
    ```python
    1: class Recipe(Model)
    2:   slug: Annotated[str, Field(strict=True, title="a)")]
    3:   tags: Annotated[list, Field(strict=True)] = []
    ```

    ### board.tsx
    ```tsx
    1: export function Board()
    2:   const [rows, setRows] = useState< …
    5:   const size = useSize(rows …
    ```
    "#);
}

#[test]
fn a_function_that_is_mostly_the_value_it_returns_shows_its_keys() {
    let bench = Bench::new(
        r#"
=== made.ts
export const Signup = () => {
  const hasMail = settings.mail;
  return z.object({
    name: z.string().min(1),
    email: hasMail
      ? z.string().email()
      : z.string().nullish(),
    invite: z.boolean(),
  });
};
const useStyles = makeStyles(
  (theme) => ({
    root: {
      padding: theme.spacing(1),
    },
    title: {
      margin: 0,
      top: 0,
    },
  }),
  {
    name: "Album",
  },
);
const useStore = create<Store>()((set) => ({
  ids: {},
  toggle: (id) =>
    set((state) => {
      return { ids: flip(state.ids, id) };
    }),
  clear() {
    set({ ids: {} });
  },
}));
export function toRow(user: User) {
  return {
    id: user.id,
    name: user.name,
    mail: user.mail,
    role: user.role,
    team: user.team,
  };
}
"#,
    );
    assert_snapshot!(bench.ok("structure made.ts"), @"
    ## Code Structure
    - **Files**: 1

    ### made.ts
    ```typescript
    1: export const Signup = () =>
    3:   return z.object( …
    4:     name: z.string().min(1)
    5:     email: hasMail ? z.string().email() : z.string().nullish()
    8:     invite: z.boolean()
    11: const useStyles = makeStyles((theme) => ( …
    13:   root: { padding: theme.spacing(1) }
    16:   title: { margin: 0, top: 0 }
    25: const useStore = create<Store>()((set) => ( …
    26:   ids: {}
    27:   toggle: (id) => …
    31:   clear() …
    35: export function toRow(user: User)
    ```
    ");
}

#[test]
fn an_object_shows_the_keys_around_its_declarations() {
    let bench = Bench::new(
        r#"
=== Card.vue
<script lang="ts">
export default defineComponent({
  components: { Chips },
  props: {
    tags: {
      type: Array,
      default: () => [],
    },
  },
  setup(props) {
    return { count: props.tags.length };
  },
});
</script>
=== client.ts
export const client = {
  retries: 3,
  get(url) {
    return send(url);
  },
};
"#,
    );
    assert_snapshot!(bench.ok("structure Card.vue client.ts"), @"
    ## Code Structure
    - **Files**: 2

    ### Card.vue
    ```vue
    2: export default defineComponent( …
    3:   components: { Chips }
    4:   props: …
    5:     tags: { type: Array, default: () => [], }
    10:   setup(props) …
    11:     count: props.tags.length
    ```

    ### client.ts
    ```typescript
    1: export const client
    2:   retries: 3
    3:   get(url)
    ```
    ");
}
