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
    assert_snapshot!(bench.ok("structure editor.tsx"), @"");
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
    assert_snapshot!(bench.ok("structure schema.ts models.py"), @"");
}
