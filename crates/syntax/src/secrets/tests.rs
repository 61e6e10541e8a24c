use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sextant_facts::Lines;

use super::*;

/// Put together at run time, so that scanners find no credential in this file.
fn generated(length: usize) -> String {
    "q7Zk2Lm9Xw4Rt8Bv1Nc6".chars().cycle().take(length).collect()
}

fn private_key() -> String {
    let (label, line) = (["RSA", "PRIVATE", "KEY"].join(" "), generated(64));
    format!("-----BEGIN {label}-----\n{line}\n{line}\nq7Zk==\n-----END {label}-----\n")
}

#[test]
fn secrets_are_masked() {
    let value = generated(36);
    for (path, template) in [
        ("a.py", "send(\"«ghp_VALUE»\")"),
        ("a.py", "# old: «sk-ant-api03-VALUE»"),
        ("a.ts", "headers: { Authorization: \"Bearer «VALUE»\" }"),
        ("a.ts", "const jwt = \"«eyJVALUE.VALUE.VALUE»\";"),
        ("a.py", "DATABASE = \"postgres://app:«hunter2»@db/app\""),
        ("a.py", "connect(user=\"app\", password=\"«hunter2»\")"),
        ("a.py", "SECRET_KEY = (\n    '«django-insecure-VALUE»'\n)"),
        ("a.py", "app.config[\"SECRET_KEY\"] = b'«dev key»'"),
        ("a.py", "os.environ.get(\"DB_PASSWORD\", \"«hunter2»\")"),
        ("a.py", "token: str = \"«VALUE»\""),
        ("a.ts", "const apiKey = process.env.API_KEY ?? \"«hunter2»\";"),
        ("a.go", "const dbPassword string = `«hunter2»`"),
        ("a.rs", "const API_TOKEN: &'static str = \"«abc»\";"),
        ("a.cs", "Open(\"Server=db;Password=«hunter2»;\")"),
        ("a.json", "{\"client_secret\": \"«a\\\"b»\", \"id\": 1}"),
        ("a.yml", "db:\n  password: «hunter two» # rotate\n  port: 1"),
        ("a.yml", "password: >-\n  «hunter2»\n"),
        ("a.yml", "- name: DB_PASSWORD\n  value: «hunter2»"),
        ("app.properties", "spring.datasource.password=«hunter2»"),
        ("pom.xml", "<password>«hunter2»</password>"),
        ("README.md", "Run `DB_PASSWORD=«hunter2» make`."),
        (".env", "«# note»\nexport PORT=«80»\nEMPTY=\nCERT=«\"a»\n«B=c\"»\n#OLD=«1»"),
        ("deploy/id_rsa", "«anything»\n"),
    ] {
        let text = template.replace("VALUE", &value).replace(['«', '»'], "");
        let parts = template.split(['«', '»']).enumerate();
        let expected: String =
            parts.map(|(index, part)| if index % 2 == 1 { MASK } else { part }).collect();
        assert_eq!(redact(path, &text), expected);
    }
}

#[test]
fn ordinary_code_is_left_alone() {
    for (path, text) in [
        ("a.py", "password = request.form[\"password\"]"),
        ("a.py", "login(password=password, token=self.token)"),
        ("a.py", "if password == \"\": raise Error(\"password: required\")"),
        ("a.py", "if not password:\n    \"Docstring\""),
        ("a.py", "print(\"password: \" + shown + \" given\")"),
        ("a.py", "PASSWORD = \"password\"; SECRET_KEY = None"),
        ("a.py", "fields = [\"password\", \"email\"]"),
        ("a.py", "url = f\"postgres://{user}:{password}@{host}\""),
        (
            "a.py",
            "if line.startswith(\"-----BEGIN RSA PRIVATE KEY-----\"):\n    load_private_key(line)",
        ),
        ("a.ts", "const token = \"identifier\", key = \"ArrowLeft\";"),
        ("a.ts", "type = hidden ? \"password\" : \"text\";"),
        ("a.ts", "{ apiKey: \"OPENAI_API_KEY\", password: \"Enter your password\" }"),
        ("a.ts", "env.npm_config_user_agent; class=\"sk-fading-circle-container\""),
        ("package.json", "{\"@octokit/auth-token\": \"^4.0.0\"}"),
        ("a.sh", "API_KEY=\"$2\""),
        ("a.rs", "struct Login { password: String, token: Token }"),
        ("a.go", "get(\"https://example.com:8080/@user\")"),
        (
            "a.yml",
            "password: ${{ secrets.PASSWORD }}\nid-token: write\nkey: cargo-v2\nsecret:\n  name: x",
        ),
        ("", "`password` is no longer defined in auth.py: token = next()"),
    ] {
        assert_eq!(redact(path, text), text);
    }
}

#[test]
fn each_line_of_a_key_is_masked_on_its_own() {
    let text = format!("KEY = '''\n{}'''\nprint(KEY)\n", private_key());
    let lines = Lines::new(&text);
    let line = |number| redact_excerpt("a.py", &text, lines.span(number).unwrap());
    assert_eq!([line(3), line(4), line(5)], [MASK; 3]);
    assert_eq!(line(8), "print(KEY)");
    assert_eq!(
        find("a.py", &text).iter().map(|secret| secret.kind).collect::<Vec<_>>(),
        [SecretKind::PrivateKey]
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_keeps_its_lines(
        text in "(password|API_KEY|Bearer|://|eyJ|-----BEGIN PRIVATE KEY|q7Zk2Lm9Xw4R|[ =:\"'@<>|.é\n\\\\]){0,30}",
        path in "(a\\.py|a\\.yml|\\.env|)",
    ) {
        prop_assert_eq!(redact(&path, &text).split('\n').count(), text.split('\n').count());
    }
}
