"""No label is lost: not to the network, a closed tab, an expired login or a colleague."""

import signal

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


def labels_in_history(sample, frame):
    return {revision["shapes"][0]["label"] for revision in sample.rows(f"frames/{frame['id']}/labels/")}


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


def test_a_shape_without_its_class_outlasts_its_tab_and_is_stored_once(editor, sample, frame):
    editor.drag((400, 200), (430, 224))
    context = editor.page.context
    editor.page.close()

    reopened = EditorPage(context.new_page()).open(label_url(sample, frame))
    reopened.press("4")
    reopened.saved()
    assert [eye["box"] for eye in stored_shapes(sample, frame)] == [BOX]
    assert reopened.open(label_url(sample, frame)).labels == ["late-estrus"]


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
    assert {"mid-estrus", "unreadable"} <= labels_in_history(sample, frame)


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


def test_work_done_offline_outlasts_a_reload(editor, sample, frame):
    editor.page.evaluate("navigator.serviceWorker.ready.then(() => {})")
    editor.page.wait_for_load_state("networkidle")
    editor.page.context.set_offline(True)
    editor.draw_box(BOX, "3")
    editor.done()
    second = {"id": editor.frame_id}
    editor.draw_box(BOX, "4")
    expect(editor.part("save-state")).to_contain_text("Frames kept in this browser: 2")

    editor.page.on("dialog", lambda dialog: dialog.accept())
    editor.page.reload()
    expect(editor.page.get_by_role("main")).to_contain_text("still kept in this browser")

    editor.page.context.set_offline(False)
    assert editor.ready().frame_id == second["id"]
    assert editor.labels[-1] == "late-estrus"
    editor.saved()
    assert sample.get(f"frames/{frame['id']}/")["state"] == "labelled"
    assert (stored_labels(sample, frame), stored_labels(sample, second)[-1]) == (
        ["mid-estrus"],
        "late-estrus",
    )


def test_two_tabs_on_one_frame_keep_both_labels(editor, sample, frame):
    other = EditorPage(editor.page.context.new_page()).open(label_url(sample, frame))
    editor.draw_box(BOX, "3")
    editor.saved()
    other.draw_box(BOX, "1")
    for tab in (editor, other):
        expect(tab.part("problems")).to_contain_text("Choose which label stands")

    other.part("problems").get_by_role("button", name="Keep mine").click()
    for tab in (editor, other):
        tab.saved()
    assert stored_labels(sample, frame) == ["not-estrus"]
    assert labels_in_history(sample, frame) == {"mid-estrus", "not-estrus"}


def test_two_people_get_frames_of_their_own_and_both_labels_are_kept_if_they_meet(sample, open_page):
    sample.add_member("colleague", "labeller")
    queue = f"/farms/{sample.farm}/label/eyes/"
    mine, theirs = (EditorPage(open_page(sample.site, name)).open(queue) for name in ("admin", "colleague"))
    assert len({mine.frame_id, theirs.frame_id, None}) == 3

    frame = waiting_frames(sample, "eyes")[0]
    with mine.page.expect_response(f"**/frames/{frame['id']}/presence/"):
        mine.open(label_url(sample, frame))
    theirs.open(label_url(sample, frame))
    expect(theirs.part("others")).to_have_text("Also open: Admin")
    mine.draw_box(BOX, "3")
    mine.saved()
    theirs.draw_box(BOX, "1")
    expect(theirs.part("problems")).to_contain_text("Admin also saved")

    theirs.part("problems").get_by_role("button", name="Take theirs").click()
    theirs.saved()
    assert theirs.ready().labels == stored_labels(sample, frame) == ["mid-estrus"]
    assert labels_in_history(sample, frame) == {"mid-estrus", "not-estrus"}


def test_a_server_killed_in_mid_save_stores_each_edit_once(editor, sample, frame):
    def store_and_die_before_answering(route):
        route.fetch()
        sample.site.stop(signal.SIGKILL)
        route.abort("connectionreset")

    editor.page.evaluate("navigator.serviceWorker.ready.then(() => {})")
    editor.page.on("dialog", lambda dialog: dialog.accept())
    editor.page.route(SAVES, store_and_die_before_answering, times=1)
    editor.draw_box(BOX, "3")
    try:
        expect(editor.part("save-state")).to_contain_text("No connection", timeout=60_000)
        editor.press("4")
        editor.page.reload()
        expect(editor.page.get_by_role("heading")).to_have_text("No connection")
    finally:
        sample.site.start()

    editor.ready().saved()
    history = sample.rows(f"frames/{frame['id']}/labels/")
    assert [(row["shapes"][0]["label"], row["conflicted"]) for row in history] == [
        ("late-estrus", False),
        ("mid-estrus", False),
    ]
