"""Discord's limits on each route, and the headers that announce them."""

import time
from dataclasses import dataclass, field
from fnmatch import fnmatch


def usual_limits():
    """Discord publishes no figures. This is the long one that other libraries have observed."""
    return [Limit("POST", "/channels/*/threads", 50, 300)]


@dataclass
class Limit:
    method: str
    path: str
    requests: int
    seconds: float
    _buckets: dict = field(default_factory=dict)

    def fits(self, method, path):
        return fnmatch(method, self.method) and fnmatch(path, self.path)

    def bucket(self, path):
        """Each channel, server or webhook has its own."""
        owner = path.split("/")[2]
        if owner not in self._buckets or not self._buckets[owner].seconds_left:
            self._buckets[owner] = Bucket(self, self.requests, time.time() + self.seconds)
        return self._buckets[owner]


@dataclass
class Bucket:
    limit: Limit
    remaining: int
    resets_at: float

    @property
    def seconds_left(self):
        return max(0, self.resets_at - time.time())

    def take(self):
        allowed = self.remaining > 0
        self.remaining -= allowed
        return allowed

    def headers(self):
        return {
            "X-RateLimit-Bucket": f"{self.limit.method}{self.limit.path}",
            "X-RateLimit-Limit": str(self.limit.requests),
            "X-RateLimit-Remaining": str(self.remaining),
            "X-RateLimit-Reset": f"{self.resets_at:.3f}",
            "X-RateLimit-Reset-After": f"{self.seconds_left + 0.001:.3f}",
        }
