"""Draws docs/screenshot.png: python -m tests.browser.screenshot"""

import os
import shutil
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from askance.store.database import Database
from tests.browser import made_up
from tests.serving import QUIET_BROWSER, served

if __name__ == "__main__":
    with TemporaryDirectory() as home, sync_playwright() as playwright:
        os.environ["ASKANCE_HOME"], path = home, f"{home}/askance.db"
        with closing(Database(path)) as database, served(path) as service:
            made_up.fill(service.url, database)
            chromium = shutil.which("chromium") or shutil.which("chromium-browser")
            browser = playwright.chromium.launch(executable_path=chromium, args=QUIET_BROWSER)
            page = browser.new_page(viewport={"width": 1180, "height": 1026})
            page.goto(f"{service.url}/site?site={made_up.SHOP}")
            page.screenshot(path=Path(__file__).parents[2] / "docs" / "screenshot.png")
