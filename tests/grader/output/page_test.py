"""page_test.py BROWSER COURSE HOSTILE: uses the pages that report_test.sh made, as a student would."""

import re
import struct
import sys
import unittest
from pathlib import Path

from browser import Browser

PROGRAM, COURSE, HOSTILE = sys.argv[1], Path(sys.argv[2]), sys.argv[3]
COLS, ROWS = 557, 313


def as_float(value):
    return struct.unpack("f", struct.pack("f", float(value)))[0]


class Page(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser(PROGRAM)
        cls.addClassCleanup(cls.browser.close)

    def open(self, name="index.html", **screen):
        self.file = COURSE / "output/report" / name
        self.browser.open(self.file, **screen)

    def tearDown(self):
        self.assertEqual(self.browser.complaints(), [])
        self.assertEqual(self.browser.requests(), [self.file.as_uri()])

    def of(self, selector, expression):
        return self.browser.evaluate(f"(it => {expression})(document.querySelector(`{selector}`))")

    def place(self, exercise, role, x, y):
        """Where on the screen that share of a picture's width and height is, once it has come to life."""
        frame = f"#{exercise} .frame[data-role={role}]"
        self.of(frame, "it.scrollIntoView({block: 'center'})")
        self.browser.wait_for(f"document.querySelector('#{exercise} .where')")
        box = self.of(frame, "it.getBoundingClientRect().toJSON()")
        return {"x": box["x"] + x * box["width"], "y": box["y"] + y * box["height"]}

    def point(self, exercise, col, row, role="wipe"):
        place = self.place(exercise, role, (col + 0.5) / COLS, (row + 0.5) / ROWS)
        self.browser.call("Input.dispatchMouseEvent", type="mouseMoved", **place)
        return self.read(exercise)

    def read(self, exercise):
        values = self.of(f"#{exercise} .readout", "[...it.querySelectorAll('dd')].map(dd => dd.textContent)")
        return self.of(f"#{exercise} .readout", "it.innerText"), values

    def test_the_pointer_finds_values_and_writers(self):
        self.open()
        text, (pixel, grey, reference, _) = self.point("greyscale", 100, 50)
        red, green, blue, _ = map(int, pixel.split(", "))
        self.assertAlmostEqual(int(grey), 0.299 * red + 0.587 * green + 0.114 * blue - 0.5, delta=0.501)
        self.assertAlmostEqual(int(grey), int(reference), delta=1)
        self.assertIn(f"d_greyImage[{50 * COLS + 100}]", text)
        self.assertIn("thread (4, 2) of block (6, 3) in rgba_to_greyscale, at line 15", text)
        self.assertIn("greyImage[row * numCols + col] =", text)
        self.assertIn("No thread wrote it, and nothing was copied", self.point("greyscale", 550, 50, "difference")[0])
        text, values = self.point("greyscale", 550, 312)
        self.assertIn("Written by cudaMemset, not by a thread", text)
        self.assertEqual(values[1], "7")
        self.assertEqual(values[3], f"{7 - int(values[2])}, wrong")
        canvas = "#greyscale [data-role=difference] canvas"
        strip = self.of(canvas, "[...it.getContext('2d').getImageData(543, 0, 14, 313).data]")
        colours = [tuple(strip[i : i + 3]) for i in range(0, len(strip), 4)]
        # No hole in the missing edge, not even where the right grey happens to be the poison.
        self.assertEqual(colours[:-14], ([(18, 23, 30)] + [(40, 110, 255)] * 13) * 312)
        self.assertEqual(colours[-13][0], 255)

    def test_floats_are_exact_and_writers_follow_copies(self):
        self.open()
        text, (value, cubed, _, _) = self.point("cube", 300, 200)
        value = as_float(value)
        self.assertGreater(value, 0)
        self.assertAlmostEqual(value * 255, round(value * 255), delta=1e-4)
        self.assertEqual(as_float(cubed), as_float(as_float(value * value) * value))
        index = int(re.search(r"h_out\[(\d+)\]", text)[1])
        self.assertEqual(index // (3 * COLS), 200)
        self.assertRegex(text, f"thread {index % 256} of block {index // 256} in cube.*brought here by cudaMemcpy")

    def test_an_earlier_grading_keeps_its_16_bit_values(self):
        self.open()
        readings = [self.point("window", col, 200, "input")[1] for col in range(20, COLS, 100)]
        levels = sorted((int(value), int(word.split(",")[0])) for value, word, *_ in readings)
        (low, dark), (high, bright) = levels[0], levels[-1]
        self.assertGreater(low, 255)
        for value, grey in levels:
            self.assertAlmostEqual(grey, dark + (bright - dark) * (value - low) / (high - low), delta=1)
        self.assertGreater(bright, dark)
        states = self.of(".course", "[...it.querySelectorAll('span')].map(span => span.textContent.trim())")
        self.assertEqual(states, ["not started", "pass 10 / 10", "wrong", "pass 10 / 10"])
        self.assertRegex(self.of("#window .listing", "it.innerText"), r"to_argb\(values.*\s+[\d.]+ sectors/request")

    def test_the_keyboard_works_the_probe_and_the_slider(self):
        self.open()
        self.place("greyscale", "wipe", 0, 0)
        self.assertIn("Row 0, column 544", self.read("greyscale")[0])
        self.assertEqual(self.of("#greyscale [aria-pressed=true]", "it.textContent"), "Difference")
        self.of("#greyscale .views :first-child", "it.focus()")
        self.browser.press(" ", 32)
        self.of("#greyscale .stage .frame", "it.focus()")
        self.browser.press("ArrowUp", 38)
        self.browser.press("ArrowLeft", 37)
        self.browser.press("ArrowDown", 40, shift=True)
        self.assertIn("thread (15, 10) of block (33, 0)", self.read("greyscale")[0])
        self.browser.press("Tab", 9)
        self.browser.press("ArrowRight", 39)
        self.assertIn("49%", self.of("#greyscale .upper", "getComputedStyle(it).clipPath"))
        self.of("#greyscale .views :nth-child(3)", "it.focus()")
        self.browser.press(" ", 32)
        edge = self.of("#greyscale .cover canvas", "[...it.getContext('2d').getImageData(550, 9, 1, 1).data]")
        self.assertEqual(edge, [40, 110, 255, 255])

    def test_a_dark_phone_is_tapped(self):
        self.open(width=360, height=740, phone=True, scheme="dark")
        place = self.place("greyscale", "wipe", 104 / COLS, 56 / ROWS)
        self.browser.call("Input.dispatchTouchEvent", type="touchStart", touchPoints=[place])
        self.browser.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
        self.assertIn("of block (6, 3)", self.read("greyscale")[0])
        self.assertEqual(self.of("html", "it.scrollWidth"), 360)
        self.assertEqual(self.of("body", "getComputedStyle(it).backgroundColor"), "rgb(15, 19, 25)")

    def test_source_and_printed_text_stay_text(self):
        self.open()
        self.assertEqual(self.of("#greyscale", "it.textContent").count(HOSTILE), 2)
        self.assertEqual(self.browser.evaluate("[window.hacked, document.scripts.length]"), [None, 1])

    def test_a_compilers_message_and_a_files_name_stay_text(self):
        self.open("trial.html")
        self.assertIn(HOSTILE, self.of("#square .notice", "it.textContent"))
        self.assertIn("<b>.cu", self.of("#square .listing", "it.textContent"))
        self.assertEqual(len(self.point("square", 9, 9, "reference")[1]), 2)


unittest.main(argv=sys.argv[:1])
