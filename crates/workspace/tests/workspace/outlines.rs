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
