"""The app behind nginx, set up to make every request look as local as it can."""

import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from stylekit import Collection
from stylekit.locations import collections_folder
from tests.e2e.browsing import card, link, menu, open_options, settle
from tests.e2e.server import is_listening
from tests.support import free_port, require, wait_until

NGINX = """
daemon off; master_process off; pid pid; error_log stderr; events {{}}
http {{
  access_log off;
  client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t;
  uwsgi_temp_path t; scgi_temp_path t;
  server {{
    listen 127.0.0.1:{port};
    location / {{
      proxy_pass {app};
      proxy_http_version 1.1;
      proxy_buffering off;
      proxy_set_header Origin {app};
      proxy_set_header Upgrade $http_upgrade;
      proxy_set_header Connection $http_connection;
    }}
  }}
}}
"""


@pytest.fixture
def proxy(app, tmp_path):
    nginx, port = shutil.which("nginx") or shutil.which("/usr/sbin/nginx"), free_port()
    require(nginx, "nginx is not installed")
    (tmp_path / "nginx.conf").write_text(NGINX.format(app=app, port=port))
    with subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as process:
        wait_until(lambda: is_listening(port), 10)
        yield f"http://127.0.0.1:{port}"
        process.kill()


def test_a_proxied_visitor_is_no_owner_and_sees_only_what_is_shared(app, proxy, reposts, page):
    private = Collection("library")
    private.set_sources([""])
    secret = private.lookbook().outfit(0).digest
    page.goto(f"{proxy}/collections")
    expect(page.get_by_text("Nothing is shared here yet")).to_be_visible()

    page.goto(f"{app}/collections")
    card(page, "reposts").get_by_text("Visitors can see it").click()
    wait_until(lambda: reposts.shared)
    page.goto(f"{app}/?collection=library&outfit={secret}")
    expect(page.locator(".st-key-portrait-dialog img[src^='data:']")).to_be_visible()
    page.context.clear_cookies()

    page.goto(f"{proxy}/?collection=library&outfit={secret}")
    expect(page.get_by_text("There is no collection of this name")).to_be_visible()
    expect(page.locator("img").or_(link(page, "Collections"))).to_have_count(0)
    open_options(page, page.get_by_role("combobox", name="Collection"))
    expect(page.get_by_role("option")).to_have_text(["reposts"])
    page.goto(f"{proxy}/albums?source=library&outfit={secret}")
    expect(page.get_by_text("That photo is not here")).to_be_visible()
    settle(page)
    expect(page.get_by_text("library")).to_have_count(1)  # the name of the picker's icon

    # The key is for an owner who comes through a tunnel.
    page.goto(f"{app}/?owner={(collections_folder().parent / 'owner.key').read_text()}")
    assert "owner" not in page.url
    menu(page, "Collections")
