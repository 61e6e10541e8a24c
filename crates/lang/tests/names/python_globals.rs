//! Python files that are given globals from outside, and those that are not.

use sextant_fixture::check_change;

#[test]
fn with_no_sign_of_a_host_an_undefined_name_is_an_error() {
    check_change(
        r#"
=== run.py (after)
print(Path("."), Counter())
#^ error undefined-name: `Path`
#^ error undefined-name: `Counter`
done = true
#^ error undefined-name
class Job:
    def helper(self): ...
    def go(self, items): return helper(item)
#^ error undefined-name: `helper`
#^ error undefined-name: `item`
=== shop/__init__.py
=== shop/views.py (before)
def old(): return legacy()
=== shop/views.py (after)
def old(): return legacy()
def new(): return render(hass)
#^ error undefined-name: `render`
#^ error undefined-name: `hass`
=== python_scripts/tool.py (after)
import sys
time.sleep(1)
#^ error undefined-name
=== test_config.py (after)
def test_it(): get_config()
#^ error undefined-name
=== paint.py (after)
def draw(): screen.clear()
#^ error undefined-name
draw()
"#,
    );
}

#[test]
fn a_sure_sign_of_a_host_declares_its_names() {
    check_change(
        r#"
=== etl/__init__.py
def display(table): ...
=== etl/load.py (before)
# Databricks notebook source
from session import connect, dbutils
spark = connect()
spark.table(dbutils.widgets.get("a"))
=== etl/load.py (after)
# Databricks notebook source
spark.table("a")
display(dbutils.fs.ls("/"))
=== jupyterhub_config.py (after)
c.JupyterHub.port = get_config().port
=== tests/lit.cfg.py (after)
config.name = lit_config.params["name"]
=== app_config.py (before)
def get_config(): ...
get_config()
=== app_config.py (after)
get_config()
#^ error removed-name
=== game.py (after)
import pgzrun
screen.clear(), Actor("alien")
print(score)
#^ error undefined-name
"#,
    );
}

#[test]
fn a_likely_sign_makes_a_warning_of_its_hosts_names_alone() {
    check_change(
        r#"
=== jobs/__init__.py
=== jobs/load.py (after)
def main():
    spark.table("a")
#^ warning undefined-name
    sc.stop()
#^ warning undefined-name
    pd.DataFrame()
#^ error undefined-name
=== jobs/plot.py (after)
@profile
#^ warning undefined-name
def main(): print(snakemake.input)
#^ warning undefined-name
=== jobs/save.py (before)
from session import spark
spark.stop()
=== jobs/save.py (after)
spark.stop()
#^ error undefined-name
=== python_scripts/wait.py (after)
time.sleep(1)
#^ warning undefined-name
hass.bus.fire("done")
#^ warning undefined-name
=== arcade/requirements.txt
pgzero==1.2
=== arcade/ship.py (after)
ship = Actor("ship")
#^ warning undefined-name
"#,
    );
}

#[test]
fn a_host_with_unlisted_names_explains_no_evident_mistake() {
    check_change(
        r#"
=== build.py (before)
import yaml
Import("env")
yaml.dump(1)
=== build.py (after)
Import("env")
for target in targets: env.Program(target, glob("*.c"), hass)
#^ warning undefined-name: `targets`
#^ warning undefined-name: `env`
#^ warning undefined-name: `glob`
#^ warning undefined-name: `hass`
yaml.dump(1)
#^ error undefined-name: `yaml`
flags = os.environ
#^ error undefined-name: `os`
pritn(flgas)
#^ error undefined-name: `pritn`
#^ error undefined-name: `flgas`
class Step:
    def prepare(self): ...
    def run(self): prepare()
#^ error undefined-name: `prepare`
=== report.py (after)
# Databricks notebook source
# MAGIC %run ./setup
json.dumps(1)
#^ warning undefined-name
"#,
    );
}

#[test]
fn names_that_were_unbound_before_show_a_host_that_is_not_listed() {
    check_change(
        "
=== shop/__init__.py
=== shop/plugin.py (before)
register(1)
=== shop/plugin.py (after)
register(1)
unregister(2)
#^ warning undefined-name
=== macros/old.py (before)
def run(): editor.save()
=== macros/old.py (after)
def run(): editor.save(document)
#^ warning undefined-name
=== macros/new.py (after)
editor.close()
#^ warning undefined-name
window.close()
#^ error undefined-name
=== addons/one/main.py
api.start()
=== addons/two/main.py (after)
api.stop()
#^ warning undefined-name
=== other.py (after)
editor.close()
#^ error undefined-name
",
    );
}

#[test]
fn a_file_that_another_runs_shares_its_globals() {
    check_change(
        r#"
=== site/settings/__init__.py
from split_settings.tools import include
include("base.py", "dev.py", "parts/*.py")
=== site/settings/base.py
APPS = []
=== site/settings/dev.py (after)
APPS += ["debug"]
#^ warning undefined-name
=== site/settings/parts/mail.py (after)
print(APPS)
#^ warning undefined-name
=== site/urls.py (after)
print(APPS)
#^ error undefined-name
=== conf/main.py
import os
exec(open(f"{os.environ['STAGE']}.py").read())
=== conf/live.py (after)
print(os.sep)
#^ warning undefined-name
print(sys.argv)
#^ error undefined-name
=== bot/run.py
def start(path, bot): exec(open(path).read(), {"bot": bot})
=== bot/commands/hello.py (after)
bot.say(greeting)
#^ warning undefined-name: `bot`
#^ error undefined-name: `greeting`
=== setup.py
exec(open("bot/version.py").read())
print(dict(title="Bot"))
=== test_bot.py (after)
def test_it(): bot.say()
#^ error undefined-name
=== window.py
def show(app): app.exec("dialog.py")
=== dialog.py (after)
print(title)
#^ error undefined-name
"#,
    );
}

#[test]
fn a_linters_settings_declare_names_and_waive_files() {
    check_change(
        r#"
=== ruff/pyproject.toml
[tool.ruff]
builtins = ["one"]
[tool.ruff.lint.per-file-ignores]
"hooks/*.py" = ["E402", "F821"]
"a.py" = ["F401"]
[tool.pylint.variables]
additional-builtins = ["two"]
=== ruff/a.py (after)
print(one, two, three)
#^ error undefined-name: `three`
=== ruff/hooks/deep/start.py (after)
print(three)
#^ warning undefined-name
=== flake/.flake8
[flake8]
builtins =
    one,  # from the runner
    two
per-file-ignores =
    a.py: E501,F401
    b.py, c.py:F82
=== flake/a.py (after)
print(one, two, three)
#^ error undefined-name: `three`
=== flake/b.py (after)
print(three)
#^ warning undefined-name
=== lint/.pylintrc
[VARIABLES]
additional-builtins=one
=== lint/a.py (after)
print(one, two)
#^ error undefined-name: `two`
=== waived.py (after)
# ruff: noqa: E402, F821
print(one)
#^ warning undefined-name
=== unrelated.py (after)
# ruff: noqa: E402
import os  # pylint: disable=undefined-variable
print(one)
#^ error undefined-name
"#,
    );
}
