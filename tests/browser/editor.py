"""The label editor as a test drives it. Places are given in the frame's own pixels."""

import io
import re
import uuid

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from inference import masks

TABLET = {"viewport": {"width": 820, "height": 1100}, "has_touch": True, "is_mobile": True}


def label_url(api, frame):
    return f"/farms/{api.farm}/label/{frame['task']}/?frame={frame['id']}"


def waiting_frames(api, task):
    """In the queue's order."""
    return sorted(api.rows("frames/", task=task, state="waiting"), key=lambda frame: frame["id"])


def stored_shapes(api, frame):
    return api.get(f"frames/{frame['id']}/")["revision"]["shapes"]


def stored_pixels(api, frame):
    return [masks.decode(shape["mask"]).astype(bool) for shape in stored_shapes(api, frame)]


def open_waiting(editor, api, task):
    """The last in the queue, which leaves those at its head to the tests that go through it."""
    frame = waiting_frames(api, task)[-1]
    editor.open(label_url(api, frame))
    return frame


def rectangle(left, top, right, bottom):
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def block(frame, left, top, right, bottom):
    pixels = np.zeros((frame["height"], frame["width"]), bool)
    pixels[top:bottom, left:right] = True
    return pixels


def save_elsewhere(api, frame, label):
    """Replace an eye frame's label behind the editor's back."""
    base = frame["revision"] and frame["revision"]["id"]
    shapes = [{"label": label, "box": [10, 10, 20, 20]}]
    api.post(f"frames/{frame['id']}/labels/", id=str(uuid.uuid4()), based_on=base, shapes=shapes)


class EditorPage:
    def __init__(self, page):
        self.page = page
        self.stage = self.part("stage")
        self.objects = self.part("objects").locator("li")
        self.proposals = self.part("objects").locator("li.proposal")

    def part(self, name):
        return self.page.locator(f'[data-part="editor"] [data-part="{name}"]').first

    def button(self, command):
        return self.page.locator(f'button[data-command="{command}"]').first

    def open(self, url):
        self.page.goto(url)
        return self.ready()

    def ready(self):
        """Wait for a frame's picture, or for the end of the queue."""
        expect(self.page.locator('[data-part="editor"]')).to_have_attribute(
            "data-phase", re.compile("ready|end")
        )
        return self.painted()

    def painted(self):
        self.page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        return self

    @property
    def frame_id(self):
        """The frame on screen, or None at the end of the queue."""
        shown = self.stage.get_attribute("data-frame")
        return int(shown) if shown else None

    @property
    def labels(self):
        self.painted()
        return self.objects.evaluate_all("rows => rows.map(row => row.dataset.class)")

    def view(self, name="stage"):
        """Where the picture lies in the stage or the magnifier: x, y and scale."""
        self.painted()
        return tuple(float(number) for number in self.part(name).get_attribute("data-view").split())

    def on_screen(self, points, view="stage"):
        x, y, scale = self.view(view)
        corner = self.part(view).bounding_box()
        return [(corner["x"] + x + across * scale, corner["y"] + y + down * scale) for across, down in points]

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.painted()

    def click(self, *points, view="stage", button="left"):
        for point in self.on_screen(points, view):
            self.page.mouse.click(*point, button=button)
        self.painted()

    def tap(self, point):
        self.page.touchscreen.tap(*self.on_screen([point])[0])
        self.painted()

    def magnified(self, number=0):
        """The middle of what a magnifier shows, and its scale."""
        self.painted()
        magnifier = self.page.locator('[data-part="magnifier"]').nth(number)
        x, y, scale = map(float, magnifier.get_attribute("data-view").split())
        size = magnifier.bounding_box()
        return (size["width"] / 2 - x) / scale, (size["height"] / 2 - y) / scale, scale

    def colour_at(self, point, view="stage"):
        """As it is on the screen, filters and all."""
        [(x, y)] = self.on_screen([point], view)
        shot = self.page.screenshot(clip={"x": round(x), "y": round(y), "width": 1, "height": 1})
        return Image.open(io.BytesIO(shot)).convert("RGB").getpixel((0, 0))

    def drag(self, *points, view="stage", button="left"):
        first, *rest = self.on_screen(points, view)
        self.page.mouse.move(*first)
        self.page.mouse.down(button=button)
        for point in rest:
            self.page.mouse.move(*point, steps=3)
        self.page.mouse.up(button=button)
        self.painted()

    def touch(self, *fingers):
        """Each finger goes from its first point to its second, all at once."""
        device = self.page.context.new_cdp_session(self.page)
        paths = [self.on_screen(finger) for finger in fingers]
        for kind, share in (("touchStart", 0), *(("touchMove", step / 5) for step in range(1, 6))):
            points = [
                {"id": number, "x": x + share * (to_x - x), "y": y + share * (to_y - y)}
                for number, ((x, y), (to_x, to_y)) in enumerate(paths)
            ]
            device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        self.painted()

    def draw_box(self, box, class_key):
        """`class_key` is the key to press: "3" for mid-estrus."""
        x, y, width, height = box
        self.press("w")
        self.drag((x, y), (x + width, y + height))
        self.press(class_key)

    def draw_polygon(self, corners, class_key):
        self.press("p")
        self.click(*corners)
        self.press("Enter", class_key)

    def choose_pig(self, name):
        """In the dialog that "set-pig" or "name-pig" has opened."""
        self.part("pig-search").fill(name)
        self.page.keyboard.press("Enter")
        expect(self.part("pig-dialog")).to_be_hidden()

    def saved(self):
        """Wait until the server has everything."""
        expect(self.part("save-state")).to_have_attribute("data-state", "saved", timeout=15_000)

    def move_on(self, key):
        """Press a key that leaves the frame, and wait for the next. Returns the id of the one left."""
        left = self.frame_id
        self.page.keyboard.press(key)
        if self.part("against-dialog").is_visible():  # most tests choose stages with no regard to hormones
            self.page.get_by_label("Why do you differ?").fill("Testing")
            self.page.keyboard.press("Enter")
        expect(self.stage).not_to_have_attribute("data-frame", str(left))
        self.ready()
        return left

    def done(self):
        """Finish the frame, approving any pre-labels; in review, accept it."""
        return self.move_on("Space")

    def send_back(self, comment):
        self.press("r")
        self.part("comment").fill(comment)
        return self.move_on("Enter")
