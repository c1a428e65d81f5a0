"""The system's Firefox, through Mozilla's Marionette. Playwright needs a Firefox of its own."""

from contextlib import contextmanager

from marionette_driver import Wait, errors
from marionette_driver.marionette import Marionette

from tests.e2e.browsing import QUIET
from tests.support import free_port

PREFERENCES = {
    # Marionette turns off updates and telemetry. Without names, nothing else can be reached either.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "browser.download.folderList": 2,  # which means browser.download.dir
    "browser.download.alwaysOpenPanel": False,
    "ui.prefersReducedMotion": 1,
    # Spare processes, and drawing 60 frames a second without a GPU, only take time.
    "dom.ipc.processPrelaunch.enabled": False,
    "layout.frame_rate": 20,
}
# What a redraw causes. The step is then tried again.
_REDRAWN = (
    errors.StaleElementException,
    errors.ElementClickInterceptedException,
    errors.ElementNotInteractableException,
)


class Firefox(Marionette):
    """Elements are named by a CSS selector and some of their text, and are waited for."""

    def until(self, condition):
        return Wait(self, 60, 0.05, _REDRAWN).until(lambda _: condition())

    def evaluate(self, function, *arguments):
        return self.execute_script(f"return ({function})(...arguments)", arguments, sandbox=None)

    def settle(self):
        self.evaluate("() => { window.touched = performance.now() }")
        self.until(lambda: self.evaluate(QUIET))

    def all(self, selector, text=""):
        return self.evaluate(
            """(selector, text) => [...document.querySelectorAll(selector)]
                .filter(element => element.textContent.includes(text))""",
            selector,
            text,
        )

    def find(self, selector, text=""):
        return self.until(lambda: self.all(selector, text))[0]

    def click(self, selector, text=""):
        self.settle()
        self.until(lambda: self.find(selector, text).click() is None)

    def sources(self, grid):
        return self.evaluate(
            "selector => [...document.querySelectorAll(selector)].map(image => image.src)",
            f".st-key-grid-{grid} img",
        )

    def mouse(self, selector):
        """Actions that start with the pointer on the middle of an element."""
        self.settle()
        element = self.find(selector)
        self.evaluate("element => element.scrollIntoView({block: 'center'})", element)
        mouse = self.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        return mouse.pointer_move(0, 0, origin=element)


@contextmanager
def running(executable, folder):
    """A headless Firefox, with its profile, log and downloads in `folder`."""
    firefox = Firefox(
        bin=executable,
        app="fxdesktop",
        port=free_port(),
        headless=True,
        workspace=str(folder),
        gecko_log=str(folder / "firefox.log"),
        prefs=PREFERENCES | {"browser.download.dir": str(folder)},
    )
    try:
        firefox.start_session()
        firefox.set_window_rect(width=1440, height=986)
        yield firefox
    finally:
        firefox.cleanup()
