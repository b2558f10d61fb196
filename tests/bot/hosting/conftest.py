import discord
import pytest
import yarl


@pytest.fixture
def redirected(fake, unconfigured, monkeypatch):
    """Points this process's own discord.py at the fake."""
    monkeypatch.setattr(discord.http.Route, "BASE", f"http://127.0.0.1:{fake.port}/api/v10")
    gateway = yarl.URL(f"ws://127.0.0.1:{fake.port}/gateway")
    monkeypatch.setattr(discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", gateway)
