"""Opens each kind of report in headless Chromium. knightwalk must be on the path."""

import csv
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import WebDriverWait

EXAMPLES = os.path.relpath(Path(__file__).parents[2] / "examples")

RUNS = [
    "validate --board 3..12,5x8 --steps 0..100 --plant short-table",
    "validate --board 3..9 --steps 0..40 --method walkers",
    "validate 3 0 1 1",
    "check --quick --plant tiny-cut",
    "converge --method walkers,population,splitting --replicates 20",
    "audit --quick --plant narrow-intervals",
    "audit --quick --plant ignored-seed",
    "audit 8 10 0 0 --method splitting",
    "converge 8 20 0 0 --walks 1e3",
    "simulate --steps 0..80 --start corner --start center --method walkers",
    "simulate 8 5000 0 0",
    "power --replicates 1",
    "lifetime",
    "exact 1 3 0 0",
    f"validate --chain {EXAMPLES}/pumps.csv --target stopped --until 0..8760:438 --title Pumps",
    f"simulate --model {EXAMPLES}/queues.prism --target full --until 9 --const K=2..9,arrival=3,4",
    "exact 8 1e12 0 0",
    "exact 2000 100 0 0",
    "exact 100 60 20 50 --distribution",
    "exact --board 9 --start 0,0 --target 4,4 --visits",
]

NAMES = ["</svg><script>document.title='x'</script>", "R&D `steps` =1+1", "Стабильное течение",
         "Progressed disease, on second-line treatment after a relapse in the first year",
         "AAA", "10^3 cells", "WMWMWMWMWMWMWMWMWMWMWMWM", "1e5", "Cured", "Dead"]

# Labels that overlap or leave their figure, and a page that is wider than its window.
LAYOUT_FAULTS = """
const faults = document.documentElement.scrollWidth > innerWidth ? ["too wide"] : [];
for (const svg of document.querySelectorAll("svg")) {
  const frame = svg.getBoundingClientRect();
  const labels = Array.from(svg.querySelectorAll("text"),
                            (text) => [text.textContent, text.getBoundingClientRect()]);
  labels.forEach(([words, a], index) => {
    if (a.left < frame.left - 1 || a.right > frame.right + 1 || a.bottom > frame.bottom + 1 ||
        a.top < frame.top - 1) faults.push(`${words} is cut off`);
    for (const [other, b] of labels.slice(0, index)) {
      const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      if (across > 1 && down > 2) faults.push(`${words} overlaps ${other}`);
    }
  });
}
return faults;
"""
FILLS = """
return Array.from(document.querySelectorAll("#board .tiles rect"), (r) => r.getAttribute("fill"));
"""


class Reports(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        flags = ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync"]
        flags += ["disable-background-networking", "disable-component-update"]
        flags += ["disable-dev-shm-usage"] + (["no-sandbox"] if os.geteuid() == 0 else [])
        for flag in flags:
            options.add_argument("--" + flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        service = Service(shutil.which("chromedriver"))
        cls.browser = webdriver.Chrome(service=service, options=options)
        cls.addClassCleanup(cls.browser.quit)

    def open(self, *arguments):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        subprocess.run(["knightwalk", *arguments, "--report", folder], capture_output=True)
        page = Path(folder, "index.html")
        self.assertTrue(page.exists())
        self.browser.get("about:blank")
        self.browser.get_log("performance")
        self.browser.get(page.as_uri())
        return page.as_uri()

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def requests(self):
        log = self.browser.get_log("performance")
        events = [json.loads(entry["message"])["message"] for entry in log]
        sent = [event for event in events if event["method"] == "Network.requestWillBeSent"]
        urls = [event["params"]["request"]["url"] for event in sent]
        return [url for url in urls if not url.startswith("data:")]

    def assert_sound(self, address):
        self.assertEqual(self.requests(), [address])
        self.assertEqual(self.browser.get_log("browser"), [])
        for width in (360, 1200):
            screen = dict(width=width, height=800, deviceScaleFactor=1, mobile=False)
            self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
            self.assertEqual(self.browser.execute_script(LAYOUT_FAULTS), [])

    def test_load_nothing_log_nothing_and_fit_any_screen(self):
        for run in RUNS:
            with self.subTest(run):
                self.assert_sound(self.open(*run.split()))

    def test_the_names_of_states_stay_text_and_fit_their_figures(self):
        chain = Path(self.enterContext(tempfile.TemporaryDirectory()), "chain.csv")
        rows = [[name] + [0.1] * 10 for name in NAMES[:-2]]
        with chain.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([[""] + NAMES] + rows)
        for run in ("exact --distribution --steps 0..20,inf", "exact --visits", "check"):
            with self.subTest(run):
                self.assert_sound(self.open(*run.split(), "--chain", str(chain)))
                titles = self.browser.find_elements(By.CSS_SELECTOR, "#state-diagram rect title")
                self.assertEqual({title.get_attribute("textContent") for title in titles},
                                 set(NAMES))
                self.assertTrue(self.browser.title.endswith("- knightwalk"))

    def test_the_layout_check_sees_labels_that_overlap(self):
        self.open("lifetime")
        self.browser.execute_script("document.querySelector('svg').style.fontSize = '60px'")
        self.assertNotEqual(self.browser.execute_script(LAYOUT_FAULTS), [])

    def test_the_slider_and_the_button_change_the_map(self):
        self.open("exact", "3", "2", "0", "0")
        last = self.browser.execute_script(FILLS)
        webdriver.ActionChains(self.browser).move_to_element(self.find(".tiles rect")).perform()
        self.assertEqual(self.find(".readout").text, "cell 0,0: 0.0625")
        self.find("#board input").send_keys(Keys.HOME)
        self.assertEqual(self.find("#board .heading").text, "after 0 steps")
        self.assertNotEqual(self.browser.execute_script(FILLS), last)
        self.find("#board button").click()
        WebDriverWait(self.browser, 20).until(
            lambda _: self.find("#board .heading").text == "after 2 steps"
        )
        self.assertEqual(self.browser.execute_script(FILLS), last)
        self.assertEqual(self.browser.get_log("browser"), [])

    def test_a_users_text_stays_text(self):
        nasty = '</pre><script>document.title="x"</script>&amp; é'
        self.open("check", "3", "2", "0", "0", "--solver", f"echo '{nasty} nan'")
        for place in ("#command", "#failures table"):
            self.assertIn(nasty, self.find(place).text)
        self.assertEqual(self.browser.title, "check - knightwalk")


if __name__ == "__main__":
    unittest.main()
