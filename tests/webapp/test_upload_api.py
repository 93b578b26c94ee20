from tests.farm import upload_files, work
from tests.pictures import new_jpeg


def test_an_import_is_looked_at_tried_made_and_taken_back(api, admin):
    files = {"a.jpg": new_jpeg(), "a.txt": b"0 .5 .5 .2 .2\n1 .2 .2 .1 .1", "classes.txt": b"Pre-estrus\neye"}
    path = f"uploads/{upload_files(admin, 'eyes', files).pk}/"
    classes = api("get", f"{path}classes/").json()
    assert [(one["name"], one["suggested"], len(one["samples"])) for one in classes] == [
        ("Pre-estrus", "pre-estrus", 1),
        ("eye", None, 1),
    ]
    assert api("post", f"{path}dry-run/", {}).json()["unmatched"] == ["eye"]
    assert api("post", f"{path}map/", {}).status_code == 400

    chosen = {"class_map": {"eye": "unreadable"}, "as_prelabels": True}
    plan = api("post", f"{path}dry-run/", chosen).json()
    assert (plan["formats"], plan["added"], plan["prelabelled"]) == (["YOLO"], 1, 1)
    assert plan["objects"] == {"pre-estrus": 1, "unreadable": 1}
    api("post", f"{path}map/", chosen)
    work()
    assert api("post", f"{path}dry-run/", chosen).status_code == 409
    [frame] = api("get", "frames/").json()["results"]
    prelabels = api("get", f"frames/{frame['id']}/").json()["prelabels"]
    assert (prelabels["model"], len(prelabels["objects"])) == (None, 2)
    assert api("post", f"{path}take-back/").json() == {"removed": 1, "restored": 0, "kept": 0, "pigs": 0}
