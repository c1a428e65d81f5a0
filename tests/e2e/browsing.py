"""What the browser tests do to a page."""

import base64

from playwright.sync_api import expect

# True once the app has been idle, and its page unchanged, for a moment.
QUIET = """() => {
  if (!window.watching) {
    const touch = () => (window.touched = performance.now())
    window.watching = new MutationObserver(touch)
    window.watching.observe(document.body, {subtree: true, childList: true, characterData: true})
    for (const type of ["click", "keydown", "change", "popstate", "scroll"])
      addEventListener(type, touch, true)
    touch()
  }
  const idle = document.querySelector("[data-test-script-state=notRunning] .brand")
  if (!idle || document.querySelector("[data-testid=stSkeleton]"))
    window.touched = performance.now()
  return performance.now() - window.touched > 250
}"""

# A busy browser: the next call of a method waits until the test calls release().
HOLD = """([type, method]) => {
  const prototype = window[type].prototype, real = prototype[method]
  window.release = null
  prototype[method] = function (...given) {
    prototype[method] = real
    window.release = () => real.apply(this, given)
  }
}"""

HAND_OVER = """([type, files]) => {
  const data = new DataTransfer(), options = {bubbles: true, cancelable: true}
  for (const [name, text] of files)
    data.items.add(new File([Uint8Array.from(atob(text), (c) => c.charCodeAt(0))], name))
  document.querySelector(".card").dispatchEvent(type === "paste"
    ? new ClipboardEvent(type, {...options, clipboardData: data})
    : new DragEvent(type, {...options, dataTransfer: data}))
}"""


def settle(page):
    page.wait_for_function(QUIET, polling=30, timeout=90_000)


def images(page, grid):
    return page.locator(f".st-key-grid-{grid} img")


def sources(page, grid):
    return images(page, grid).evaluate_all("images => images.map(image => image.src)")


def button(page, name):
    return page.get_by_role("button", name=name)


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def menu(page, name):
    link(page.get_by_role("navigation"), name).click()
    expect(page.locator("nav [aria-current=page]")).to_have_text(name)
    settle(page)


def card(page, name):
    return page.locator("[class*=st-key-collection-]").filter(
        has=page.get_by_text(name, exact=True)
    )


def open_options(page, box):
    settle(page)
    box.scroll_into_view_if_needed()  # scrolling would close them
    settle(page)
    box.click()


def choose(page, box, option):
    open_options(page, page.get_by_role("combobox", name=box))
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(option)
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def upload(page, *files):
    page.locator("input[type=file]").set_input_files(files)


def encoded(*paths):
    return [(path.name, base64.b64encode(path.read_bytes()).decode()) for path in paths]


def hand_over(page, how, *paths):
    """Paste or drop files on the first screen, away from its drop zone."""
    page.locator("input[type=file]").wait_for(state="attached")
    settle(page)
    page.evaluate(HAND_OVER, [how, encoded(*paths)])


def upload_in_form(page, *files):
    """A busy server leaves the page quiet before the files are listed and the form waits."""
    upload(page, *files)
    expect(page.get_by_test_id("stFileChip").first).to_be_visible()
    settle(page)


def click_slice(page, place):
    slices = page.locator(".sunburstlayer .slice")
    slices.nth(place).scroll_into_view_if_needed()
    label = slices.nth(place).locator("text").bounding_box()
    page.mouse.click(label["x"] + 5, label["y"] + 5, delay=50)


def failures(page):
    return page.get_by_text("Something went wrong").or_(page.get_by_test_id("stException"))


def downloaded(page, name):
    settle(page)
    with page.expect_download() as download:
        button(page, name).first.click()
    return download.value.path()
