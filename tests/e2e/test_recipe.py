"""Switching the recipe, in Chromium."""

from playwright.sync_api import expect

from stylekit import Collection, Settings
from tests.e2e.browsing import button, card


def test_the_recipe_is_named_and_can_be_switched(app, page):
    page.goto(f"{app}/collections")
    library = card(page, "library")
    expect(library).to_contain_text("found by the default recipe")
    button(library, "Recipe").click()
    button(page, "Switch to the paper's recipe").locator("visible=true").click()
    expect(library).to_contain_text("found by the paper's recipe")
    assert Collection("library").settings == Settings(5, recipe="paper")
