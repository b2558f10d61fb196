"""Who the server answers, and what it tells each seat."""

import aiohttp
import pytest
import pytest_asyncio
from bs4 import BeautifulSoup

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(loop_scope="module")
async def client(practice):
    own = {"Origin": practice.url.rstrip("/")}
    async with aiohttp.ClientSession(practice.url, headers=own) as session:
        yield session


async def post(client, path, where, **fields):
    return await (await client.post(path, params=where, data=fields)).json()


async def view(client, **where):
    return await (await client.get("/view", params=where)).json()


def soup_of(view):
    return BeautifulSoup("".join(html for _, html in view["messages"]), "html.parser")


async def test_other_sites_are_refused(practice, client):
    async with aiohttp.ClientSession(practice.url) as stranger:
        for method, path, headers in [
            ("POST", "/send?seat=GM", {"Origin": "https://example.com"}),
            ("POST", "/send?seat=GM", {"Origin": "http://127.0.0.1:1"}),
            ("POST", "/send?seat=GM", {}),
            ("GET", "/changes", {"Origin": "https://example.com"}),
            ("GET", "/view?seat=GM", {"Host": "example.com"}),
            ("GET", "/view?seat=GM", {"Sec-Fetch-Site": "same-site"}),
        ]:
            answer = await stranger.request(method, path, headers=headers, data={"line": "hello"})
            assert answer.status == 403, headers
    assert not practice.play.world.table.channel.history()
    assert "frame-ancestors 'none'" in (await client.get("/")).headers["Content-Security-Policy"]


async def test_a_seat_is_sent_only_what_it_may_see(practice, client):
    world = practice.play.world
    table, notes = str(world.table.id), str(world.gm_notes.id)
    before = await view(client, seat="Alice", place=table)
    await post(client, "/send", {"seat": "GM", "place": notes}, line="The butler did it")
    await post(client, "/send", {"seat": "GM"}, line="/encounter start Ambush")
    await post(client, "/send", {"seat": "GM"}, line="/game export")
    for place in (table, notes, world.seat("GM").user.dm_channel.id):
        assert await view(client, seat="Alice", place=place) == before

    seen = soup_of(await view(client, seat="GM", place=table))
    download = seen.select_one(".download")["href"]
    assert (await (await client.get(download)).read()).startswith(b"PK")
    assert (await client.get(download.replace("seat=GM", "seat=Alice"))).status == 422
    press = {"message": seen.article["data-id"], "control": seen.button["data-control"]}
    assert "no longer there" in (await post(client, "/use", {"seat": "Alice"}, **press))["refusal"]
    assert "refusal" in await post(client, "/send", {"seat": "Alice", "place": notes}, line="Hi")


async def test_typed_html_is_text_wherever_it_is_shown(practice, client):
    name = "\"'><img src=x>"
    for line in (name, f"/encounter start name:{name}", "/encounter start Rain"):
        await post(client, "/send", {"seat": "GM"}, line=line)
    seen = soup_of(await view(client, seat="GM", place=practice.play.world.table.id))
    for part in (".text", ".invocation", ".embed", ".option"):
        assert name in seen.select_one(part).text
    assert not seen.img
