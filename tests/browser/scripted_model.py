from inference import masks
from tests.running_site import wait_for


class ScriptedModel:
    """Answers for click-to-mask only when told to, so that a test decides what overtakes what."""

    def __init__(self, editor, state="ready", detail=""):
        self.editor, self.asked = editor, []
        self.readiness = {"state": state, "detail": detail}
        editor.page.route("**/segment/", self.receive)

    def receive(self, route):
        if route.request.method == "GET":
            route.fulfill(json=self.readiness)
        else:
            self.asked.append(route)

    def answer(self, pixels, *points, box=None, mask=None):
        """Waits for this very question. Without pixels, the frame is still being prepared."""
        question = {"points": list(points), "box": box, "mask": mask}

        def find():
            self.editor.painted()
            return next((route for route in self.asked if route.request.post_data_json == question), None)

        route = wait_for(find, 20)
        self.asked.remove(route)
        with self.editor.page.expect_response(lambda response: response.request == route.request) as sent:
            if pixels is None:
                route.fulfill(status=202, json={"state": "preparing"})
            else:
                route.fulfill(json={"mask": masks.encode(pixels), "score": 0.9})
        sent.value.finished()
        self.editor.painted()
