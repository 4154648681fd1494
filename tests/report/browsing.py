"""What the tests in Chromium share."""

import numpy as np
import pandas as pd
import pytest

expect = pytest.importorskip("playwright.sync_api").expect

LAPTOP, PHONE = {"width": 1280, "height": 720}, {"width": 390, "height": 720}


def titles(page):
    return page.locator(".node").evaluate_all("nodes => nodes.map(node => node.title)")


def mixed_table(count, seed):
    """Numbers, categories and three classes, with noise and a fifth of the cells missing."""
    random = np.random.default_rng(seed)
    cells = random.integers(0, 4, (count, 4))
    frame = pd.DataFrame(cells.astype(float), columns=list("abcd"))
    frame[["c", "d"]] = np.array(list("pqrs"))[cells[:, 2:]]
    classes = (cells[:, 0] // 2 + cells[:, 2] % 2 + (random.random(count) < 0.3)) % 3
    return frame.mask(random.random(cells.shape) < 0.2).assign(y=np.array(list("xyz"))[classes])


def in_view(page, selector):
    """How many of these elements show whole, with nothing scrolled and nothing over them."""
    for _ in range(3):  # A node that comes into sight is painted a frame or two late.
        page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
    return page.locator(selector).evaluate_all(
        """all => all.filter(element => {
          const { left, top, right, bottom } = element.getBoundingClientRect();
          const middle = (top + bottom) / 2;
          const ends = [left + 2, right - 2].map(x => document.elementFromPoint(x, middle));
          return top >= 0 && bottom <= innerHeight && ends.every(end => element.contains(end));
        }).length"""
    )


def all_in_view(page, selector):
    return in_view(page, selector) == page.locator(selector).count() > 0
