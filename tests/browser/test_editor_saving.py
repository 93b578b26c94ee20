"""No label is lost: not to the network, a closed tab, an expired login or a colleague."""

import pytest
from playwright.sync_api import expect

from tests.browser.editor import EditorPage, label_url, save_elsewhere, stored_shapes, waiting_frames
from tests.running_site import PASSWORD

BOX = [400, 200, 30, 24]
SAVES = "**/labels/"


@pytest.fixture
def frame(sample):
    return sample.get(f"frames/{waiting_frames(sample, 'eyes')[0]['id']}/")


@pytest.fixture
def editor(sample, frame, open_page):
    return EditorPage(open_page(sample.site, "admin")).open(label_url(sample, frame))


def stored_labels(sample, frame):
    return [shape["label"] for shape in stored_shapes(sample, frame)]


def test_work_that_was_never_sent_outlasts_its_tab(editor, sample, frame):
    editor.page.route(SAVES, lambda route: route.abort())
    editor.draw_box(BOX, "3")
    expect(editor.part("save-state")).to_contain_text("No connection")
    context = editor.page.context
    editor.page.close()

    reopened = EditorPage(context.new_page()).open(label_url(sample, frame))
    assert reopened.labels == ["mid-estrus"]
    reopened.press("4")
    reopened.saved()
    assert stored_labels(sample, frame) == ["late-estrus"]


def test_a_save_whose_answer_is_lost_is_stored_once(editor, sample, frame):
    editor.page.route(SAVES, lambda route: (route.fetch(), route.abort()), times=1)
    editor.draw_box(BOX, "3")
    editor.saved()
    assert len(sample.rows(f"frames/{frame['id']}/labels/")) == 1


def test_a_link_waits_for_the_frame_just_finished(editor, sample, frame):
    held = []
    editor.page.route(SAVES, lambda route: held.append(route), times=1)
    with editor.page.expect_request(SAVES):
        editor.draw_box(BOX, "3")
    editor.done()  # this save has to wait behind the first
    editor.page.get_by_role("link", name="Models").first.click()
    held[0].continue_()

    editor.page.wait_for_url("**/models/")
    assert sample.get(f"frames/{frame['id']}/")["state"] == "labelled"


def test_work_waits_through_an_expired_login(editor, sample, frame):
    editor.page.context.clear_cookies()
    editor.draw_box(BOX, "2")
    with editor.page.context.expect_page() as opened:
        editor.part("signed-out").get_by_role("link").click()
    login = opened.value
    login.get_by_label("E-mail or user name").fill("admin")
    login.get_by_label("Password").fill(PASSWORD)
    login.get_by_role("button", name="Log in").click()

    editor.saved()
    expect(editor.part("signed-out")).to_be_hidden()
    assert stored_labels(sample, frame) == ["pre-estrus"]


@pytest.mark.parametrize(("choice", "stands"), [("Keep mine", "late-estrus"), ("Take theirs", "unreadable")])
def test_a_conflict_is_shown_and_settled_by_the_person(editor, sample, frame, choice, stands):
    save_elsewhere(sample, frame, "unreadable")
    editor.draw_box(BOX, "3")
    problems = editor.part("problems")
    expect(problems).to_contain_text("1 × Unreadable")  # noqa: RUF001
    editor.press("4")
    problems.get_by_role("button", name="Show theirs").click()
    assert editor.labels == stored_labels(sample, frame) == ["unreadable"]

    problems.get_by_role("button", name=choice).click()
    editor.saved()
    expect(problems).to_be_empty()
    assert editor.ready().labels == stored_labels(sample, frame) == [stands]
    history = [revision["shapes"][0]["label"] for revision in sample.rows(f"frames/{frame['id']}/labels/")]
    assert {"mid-estrus", "unreadable"} <= set(history)


def test_a_refused_save_gives_the_reason_and_can_be_sent_again(sample, frame, open_page):
    sample.add_member("labeller", "labeller")
    [member] = [f"members/{row['id']}/" for row in sample.rows("members/") if row["username"] == "labeller"]
    editor = EditorPage(open_page(sample.site, "labeller")).open(label_url(sample, frame))
    sample.call("PATCH", member, json={"roles": ["viewer"]})
    editor.draw_box(BOX, "1")
    expect(editor.part("problems")).to_contain_text("Your role at this farm does not allow this")

    sample.call("PATCH", member, json={"roles": ["labeller"]})
    editor.part("problems").get_by_role("button", name="Try again").click()
    editor.saved()
    assert stored_labels(sample, frame) == ["not-estrus"]


def test_a_frame_whose_picture_did_not_load_cannot_be_finished(sample, frame, open_page):
    editor = EditorPage(open_page(sample.site, "admin"))
    editor.page.route("**/image/*", lambda route: route.abort())
    editor.page.goto(label_url(sample, frame))
    expect(editor.part("failure")).to_be_visible()
    expect(editor.button("done")).to_be_disabled()

    editor.page.unroute("**/image/*")
    editor.button("retry").click()
    assert editor.ready().frame_id == frame["id"]
