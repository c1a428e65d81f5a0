"""The app behind nginx: over HTTPS as the docs say, and made to look as local as it can."""

import re
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from PIL import Image
from playwright.sync_api import expect

from stylekit import Collection
from stylekit.locations import collections_folder
from stylekit.ui.access import BROWSER_COOKIE
from tests.e2e.browsing import button, card, images, link, menu, open_options, settle, upload
from tests.e2e.server import PUBLIC_HOST, is_listening
from tests.support import CHECKOUT, free_port, require, wait_until

NGINX = """
daemon off; master_process off; pid pid; error_log stderr; events {{}}
http {{
  access_log off;
  client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t;
  uwsgi_temp_path t; scgi_temp_path t;
  server {{ listen 127.0.0.1:{listen}; {settings} }}
}}
"""
AS_IF_LOCAL = """
location / {{
  proxy_pass {app};
  proxy_http_version 1.1;
  proxy_buffering off;
  proxy_set_header Origin {app};
  proxy_set_header Upgrade $http_upgrade;
  proxy_set_header Connection $http_connection;
}}
"""


@contextmanager
def nginx(folder, settings, listen=""):
    executable, port = shutil.which("nginx") or shutil.which("/usr/sbin/nginx"), free_port()
    require(executable, "nginx is not installed")
    (folder / "nginx.conf").write_text(NGINX.format(listen=f"{port} {listen}", settings=settings))
    with subprocess.Popen(
        [executable, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    ) as process:
        try:
            wait_until(lambda: is_listening(port), 10)
            yield port
        finally:
            process.kill()


@pytest.fixture
def proxy(app, tmp_path):
    with nginx(tmp_path, AS_IF_LOCAL.format(app=app)) as port:
        yield f"http://127.0.0.1:{port}"


@pytest.fixture
def public(app, tmp_path):
    """The app's HTTPS address, through the very settings that the docs give."""
    require(shutil.which("openssl"), "OpenSSL is not on PATH")
    sign = f"openssl req -x509 -newkey rsa:2048 -nodes -subj /CN={PUBLIC_HOST} -keyout key -out crt"
    subprocess.run(sign.split(), cwd=tmp_path, check=True, capture_output=True)
    docs = (CHECKOUT / "docs/privacy.md").read_text(encoding="utf-8")
    location = re.search("```nginx(.*?)```", docs, re.S)[1].replace("http://127.0.0.1:8501", app)
    with nginx(
        tmp_path, f"ssl_certificate crt; ssl_certificate_key key; {location}", "ssl"
    ) as port:
        yield f"https://{PUBLIC_HOST}:{port}"


def test_a_visitor_matches_a_photo_and_downloads_over_https(public, page, photos):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.on("websocket", lambda socket: asked.append(socket.url))
    Collection("library").set_shared()
    page.goto(f"{public}/match/?collection=library")  # the slash is redirected away
    settle(page)
    large = photos[1].read_bytes() + bytes(3_000_000)  # as from a phone
    upload(page, {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": large})
    expect(images(page, "matches")).to_have_count(12)
    settle(page)
    button(page, "Download").click()
    with page.expect_download() as download:
        button(page, "Moodboard").click()
    assert Image.open(download.value.path()).format == "PNG"
    page.keyboard.press("Escape")
    expect(link(page, "Collections")).to_have_count(0)
    open_options(page, page.get_by_role("combobox", name="Collection"))
    expect(page.get_by_role("option")).to_have_text(["library"])

    assert {url.partition(":")[0] for url in asked} - {"blob", "data"} == {"https", "wss"}
    cookies = {cookie["name"]: cookie["secure"] for cookie in page.context.cookies()}
    assert cookies == {BROWSER_COOKIE: True, "_streamlit_xsrf": True}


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
