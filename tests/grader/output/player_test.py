"""player_test.py BROWSER PAGE: steps through the trace that trace_test.sh made."""

import sys
import unittest
from pathlib import Path

from browser import Browser

PROGRAM, PAGE = sys.argv[1], Path(sys.argv[2]).resolve()


class Player(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser(PROGRAM)
        cls.addClassCleanup(cls.browser.close)

    def setUp(self):
        self.browser.open(PAGE)
        self.browser.wait_for("document.querySelector('.player .status')")

    def tearDown(self):
        self.assertEqual(self.browser.complaints(), [])
        self.assertEqual(self.browser.requests(), [PAGE.as_uri()])

    def of(self, selector, expression="it.textContent"):
        return self.browser.evaluate(f"(it => {expression})(document.querySelector('.player {selector}'))")

    def row(self, name):
        rows = self.of(".lanes tbody", "[...it.rows].map(row => [...row.cells].map(cell => cell.textContent))")
        return next(row[1:] for row in rows if row[0] == name)

    def step_to(self, text):
        self.of("", "it.focus()")
        for _ in range(40):
            if text in self.of(".now"):
                return
            self.browser.press("ArrowRight", 39)
        self.fail(f"no step has {text}")

    def test_the_keys_step_both_ways_and_choose_a_lane(self):
        self.step_to("int col")
        self.assertEqual(self.row("col"), [str(lane) for lane in range(32)])
        first = self.of(".status")
        self.browser.press("ArrowRight", 39)
        self.assertNotEqual(self.of(".status"), first)
        self.browser.press("ArrowLeft", 37)
        self.assertEqual(self.of(".status"), first)
        self.browser.press("ArrowDown", 40)
        self.assertIn("Thread (1, 0) does", self.of(".status"))
        self.browser.press("End", 35)
        self.assertRegex(self.of(".status"), r"Step (\d+) of \1,")

    def test_a_step_shows_its_lanes_sectors_and_banks(self):
        self.step_to("tile[threadIdx.x][threadIdx.y] =")
        self.assertIn("5 of 32 lanes", self.of(".status"))
        self.assertEqual(self.of(".lanes thead", "it.querySelectorAll('.idle').length"), 27)
        self.assertEqual(self.row("store")[:6], [f"tile[{x}][0]" for x in range(5)] + [""])
        self.assertIn("1 sector of 32 bytes, for 20 bytes", self.of(".memory"))
        self.assertIn("a 5-way bank conflict", self.of(".memory"))
        self.step_to("__syncthreads")
        self.browser.press("ArrowRight", 39)
        self.assertEqual(self.of(".memory .cells", "it.children[32 * 4 + 2].textContent"), "2004")

    def test_an_element_opens_its_thread_by_pointer_and_by_keys(self):
        self.of(".output .cells", "it.children[7].click()")
        self.assertIn("Thread (1, 2) does.", self.of(".status"))
        self.assertEqual(self.row("store")[1], "d_out[7]")
        self.of(".output .cells", "it.focus()")
        self.browser.press("ArrowDown", 40)
        self.assertIn("Thread (1, 3) does.", self.of(".status"))

    def test_the_source_stays_text(self):
        self.assertIn("</div><script>alert(1)</script>", self.of(".source"))


unittest.main(argv=sys.argv[:1])
