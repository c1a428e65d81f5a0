"""Seeded random walks over every page. WALKS=20 takes more of them."""

import os
import random
import time

import pytest

from tests.e2e.browsing import click_slice, failures, open_options, settle

STEPS = 17
# All that a view shows. Offers to undo, and lists that are folded, are no part of it.
SHOWN = """() => [...document.querySelectorAll("[data-testid=stMain], [role=dialog]")].map(part => {
  const copy = part.cloneNode(true), all = (selector) => [...part.querySelectorAll(selector)]
  copy.querySelectorAll(".st-key-undo, details, script, style, [role=status], .hoverlayer")
    .forEach(e => e.remove())
  return {
    text: copy.textContent,
    tiles: all(".tile img").map(image => image.alt + image.src.length),
    inputs: all("input:not([type=file])").map(input => [input.value, input.checked]),
    marked: all("[aria-current=true], [aria-checked=true], [aria-selected=true]")
      .map(element => element.textContent),
  }
})"""


def choices(page, chance, photos):
    """(weight, what, how) for all that a user can do here, short of starting a job."""
    dialog = page.get_by_role("dialog")
    area = dialog if dialog.count() else page.get_by_test_id("stMain")

    def pick_option(box):
        open_options(page, box)
        settle(page)
        if options := page.get_by_role("option").all():
            chance.choice(options[:6]).click()
        page.keyboard.press("Escape")
        page.locator(".brand").click()

    def type_sentence(box):
        box.fill(chance.choice(["red dress", "camel coat & boots", ""]))
        box.press("Enter")

    def press_keys(slider):
        slider.focus()
        for key in chance.choices(["ArrowLeft", "ArrowRight"], k=3):
            page.keyboard.press(key)

    def click(target):
        target.click()

    kinds = [
        (3, ".st-key-menu nav a", click),
        (2, "a.view:has(.tile)", click),
        (4, "a.view:not(:has(.tile)):not(nav a)", click),
        (1, ".st-key-collection [role=combobox]", pick_option),
        (4, "[role=combobox]:not(.st-key-collection *)", pick_option),
        (3, ".st-key-way button, [role=tab], [aria-label='Next page']:enabled", click),
        (4, "input[type=range]", press_keys),
        (6, ".st-key-sentence input", type_sentence),
        (2, ".sunburstlayer .slice", lambda _: click_slice(page, 0)),
        (3, "[class*=st-key-heart] button, [class*=st-key-leave] button, .stCheckbox label", click),
        (3, ".st-key-undo button, [class*=st-key-part] button, [aria-label=Close]", click),
    ]
    for weight, selector, act in kinds:
        if targets := area.locator(selector).locator("visible=true").all():
            yield weight, selector, lambda act=act, targets=targets: act(chance.choice(targets))
    if "/collections" not in page.url and (inputs := area.locator("input[type=file]").all()):
        yield 4, "upload", lambda: inputs[0].set_input_files(chance.choice(photos))
    if page.evaluate("navigation.canGoBack"):
        yield 3, "back", page.go_back
    if page.evaluate("navigation.canGoForward"):
        yield 3, "forward", page.go_forward
    yield 1, "reload", page.reload


@pytest.mark.parametrize("seed", range(int(os.environ.get("WALKS", 1))))
def test_no_step_breaks_a_page_and_its_address_shows_the_same(seed, app, reposts, photos, page):
    chance, trail, visited = random.Random(seed), [], set()
    page.goto(app)
    again = page.context.new_page()  # reloading this one leaves the walker its own state
    settle(page)
    pages = page.locator(".st-key-menu nav a")
    order = chance.sample(range(pages.count()), pages.count())
    for step in range(STEPS):
        if step % 3 == 1 and order:
            page.keyboard.press("Escape")
            settle(page)
            what, act = "next page", pages.nth(order.pop()).click
        else:
            weights, *rest = zip(*choices(page, chance, photos[150:153]), strict=True)
            ((what, act),) = chance.choices(list(zip(*rest, strict=True)), weights)
        trail.append(f"{page.url}: {what}")
        act()
        settle(page)
        visited.add(page.locator(".st-key-menu [aria-current=page]").text_content())
        again.goto(page.url)
        settle(again)
        settle(page)
        deadline = time.monotonic() + 20  # a chart can still be drawing
        while page.evaluate(SHOWN) != again.evaluate(SHOWN) and time.monotonic() < deadline:
            page.wait_for_timeout(200)
        assert not failures(page).count(), trail
        assert page.evaluate(SHOWN) == again.evaluate(SHOWN), "\n".join([*trail, page.url])
    assert len(visited) == 6
