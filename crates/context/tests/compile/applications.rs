//! From what a person sees of an application to its code.

use super::*;

/// Enough other files that no answer is found by listing them all.
fn crowded(files: &str) -> Project {
    let project = Project::new(files);
    for number in 0..90 {
        let text = format!(
            "# Add a bookmark to the list of pets and owners.\ndef task{number}(api):\n    return api\n"
        );
        project.write(&format!("jobs/job{number}.py"), text);
    }
    project
}

#[track_caller]
fn assert_quotes(files: &str, prompt: &str, line: &str) {
    assert_holds(&ask(&mut crowded(files), prompt), &format!("\t{line}\n"));
}

#[test]
fn a_label_is_found_among_many_files_that_share_its_words() {
    let files = "=== views/nav.html\n<nav>\n<a>Add bookmark</a>\n</nav>\n";
    assert_quotes(files, "make \"Add bookmark\" green", "<a>Add bookmark</a>");
}

#[test]
fn a_translated_label_leads_to_what_shows_it() {
    let component =
        "=== web/Toolbar.tsx\nexport function Toolbar() {\n  return t('menu.stash');\n}\n";
    let english =
        "=== web/locales/en.json\n{\n  \"menu\": {\n    \"stash\": \"Keep for later\"\n  }\n}\n";
    let german = "=== web/locales/de.json\n{\n  \"menu\": {\n    \"stash\": \"Merken\"\n  }\n}\n";
    for prompt in [
        "make the \"Keep for later\" button green",
        "the keep for later button should be green",
        "make ‘Keep for later’ green",
        "点击“Keep for later”没反应",
        "der Knopf „Merken“ soll grün sein",
    ] {
        assert_quotes(&[component, english, german].concat(), prompt, "  return t('menu.stash');");
    }
    let bundle = "=== views/bar.html\n<b th:text=\"#{stash}\"></b>\n=== messages_de.properties\nstash=Merken\n";
    assert_quotes(bundle, "make \"Merken\" green", "<b th:text=\"#{stash}\"></b>");
    let gettext = "=== views/bar.html\n<b>{% trans \"Keep it\" %}</b>\n\
        === locale/de/LC_MESSAGES/app.po\nmsgid \"Keep it\"\nmsgstr \"Merken\"\n";
    assert_quotes(gettext, "make \"Merken\" green", "<b>{% trans \"Keep it\" %}</b>");
}

#[test]
fn a_url_leads_to_its_handler() {
    for (files, prompt, line) in [
        (
            "=== zoo/urls.py\nfrom zoo import pages\nurlpatterns = [\n    path('pets/', pages.first),\n    path('pets/<int:id>/edit', pages.second),\n]\n\
             === zoo/pages.py\ndef first(request):\n    return 1\ndef second(request, id):\n    return 2\n",
            "http://localhost:8000/pets/12/edit is slow",
            "    return 2",
        ),
        (
            "=== config/routes.rb\nnamespace :api do\n  resources :visits\nend\n\
             === app/controllers/api/visits_controller.rb\nclass VisitsController\n  def create\n    head 201\n  end\nend\n",
            "POST /api/visits returns 422",
            "    head 201",
        ),
        (
            "=== app/routes/api+/up.ts\nexport const loader = () => 200;\n",
            "GET /api/up fails",
            "export const loader = () => 200;",
        ),
        (
            "=== src/Zoo.java\n@RequestMapping(\"/owners/{ownerId}\")\nclass Zoo {\n  @GetMapping(\"/pets/new\")\n  String form() { return \"a\"; }\n}\n",
            "what does GET /owners/{id}/pets/new do?",
            "  String form() { return \"a\"; }",
        ),
        (
            "=== server/wire.go\npackage server\nfunc Wire(r Router) {\n\tapi := r.Group(\"/api\")\n\tapi.GET(\"/bookmarks\", one)\n\tapi.POST(\"/bookmarks\", two)\n}\n\
             === server/a.go\npackage server\nfunc one() { println(1) }\n=== server/b.go\npackage server\nfunc two() { println(2) }\n",
            "what happens when I POST /api/bookmarks/",
            "func two() { println(2) }",
        ),
        (
            "=== src/app/(site)/api/pets/[id]/route.ts\nexport function DELETE() {\n  return 204;\n}\n",
            "DELETE /api/pets/7 should check the session",
            "  return 204;",
        ),
    ] {
        assert_quotes(files, prompt, line);
    }
}

#[test]
fn words_find_the_name_or_the_file_that_they_spell() {
    let files = "=== model/user.go\npackage model\ntype User struct {\n\tNoMediaPlayer bool\n}\n\
        === templates/tag_cloud.html\n<p>{{ all }} </p>\n";
    assert_quotes(files, "the no media player checkbox doesn't stick", "\tNoMediaPlayer bool");
    assert_quotes(files, "the tag cloud has a stray space", "<p>{{ all }} </p>");
    assert_quotes(files, "勾选 NoMediaPlayer 以后没有保存，帮我修一下", "\tNoMediaPlayer bool");
}

#[test]
fn an_example_brings_its_own_files() {
    let files = "=== app/comments/show.py\ndef show_comment(comment):\n    return comment.text\n\
        === app/discussions/edit.py\ndef change(discussion, text):\n    discussion.text = text\n\
        === app/discussions/edit.html\n<form>edit this discussion</form>\n";
    let response =
        ask(&mut crowded(files), "Add a way to edit comments, same as we do for discussions");
    for path in ["app/discussions/edit.py", "app/discussions/edit.html", "app/comments/show.py"] {
        assert_holds(&response, path);
    }
}

#[test]
fn a_linter_s_report_points_at_its_lines() {
    let long = (1..400)
        .map(|n| format!("export function step{n}(value: number) {{\n  return value + {n};\n}}\n"));
    let mut project = Project::new("=== ci.yml\non: push\n");
    project.write("src/steps.ts", long.collect::<String>());
    let report =
        "lint fails\n/home/ci/src/steps.ts\n  302:7  warning  Unexpected any  no-explicit-any\n";
    assert_holds(&ask(&mut project, report), "302\t  return value + 101;");
    let response =
        ask(&mut project, "In steps.ts:602, could we use the same author as for later commits?");
    assert_holds(&response, "602\t  return value + 201;");
}
