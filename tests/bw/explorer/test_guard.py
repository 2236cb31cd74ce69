import asyncio

import httpx
import pytest
from starlette.responses import PlainTextResponse

from bw.explorer.guard import MAX_BODY, MAX_URL, Guard


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:9000", 200),
        ("LOCALHOST", 200),
        ("[::1]:8000", 200),
        ("other.example", 403),
        ("localhost.other.example", 403),
        ("127.0.0.1.other.example", 403),
        ("other.example@localhost", 403),
        ("192.0.2.1", 403),
        ("", 403),
    ],
)
def test_only_this_machines_names_are_answered(server, host, status):
    for path in ("/", "/static/main.js", "/private/teeko/table"):
        assert server.http.get(path, headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    ("host", "status"), [("192.0.2.1:8000", 200), ("board.example", 200), ("other.example", 403)]
)
def test_beyond_loopback_numbers_and_the_given_name_are_answered(host, status):
    guard = Guard(PlainTextResponse("in"), "board.example", loopback_only=False)
    client = httpx.AsyncClient(transport=httpx.ASGITransport(guard))  # it opens no socket
    response = asyncio.run(client.get("http://localhost/", headers={"Host": host}))
    assert response.status_code == status


@pytest.mark.parametrize("origin", [None, "null", "http://other.example", "http://127.0.0.1:1"])
def test_another_site_cannot_start_a_build(server, origin):
    path = "/private/teeko-corners/table"
    response = server.http.post(path, headers={"Origin": origin} if origin else {})
    assert response.status_code == 403
    assert server.http.get(path).json()["state"] == "not built"


def test_another_site_cannot_read_or_frame_anything(server):
    headers = server.http.get("/", headers={"Origin": "http://other.example"}).headers
    assert "access-control-allow-origin" not in headers
    assert "default-src 'self'" in headers["content-security-policy"]
    assert "frame-ancestors 'none'" in headers["content-security-policy"]


def test_oversized_requests_are_refused(server):
    def post(content):
        headers = {"Origin": server.url}
        return server.http.post("/private/teeko/review", content=content, headers=headers)

    assert post(b'{"record": "0 1"}'.ljust(MAX_BODY)).status_code == 200
    assert post(b'{"record": "0 1"}'.ljust(MAX_BODY + 1)).status_code == 413
    assert post(iter([b"{}"])).status_code == 411
    assert server.probe("teeko", "B" * MAX_URL).status_code == 414


@pytest.mark.parametrize("path", ["/static/..%2Fapp.py", "/static/%00", "/static/", "/api", "/x"])
def test_nothing_but_the_page_is_served(server, path):
    response = server.http.get(path)
    assert (response.status_code, response.json()) == (404, {"error": "not found"})
