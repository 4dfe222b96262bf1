import threading
import time

import reader
from tests.support import Reply, article


def test_a_batch_keeps_its_order_and_a_bad_url_costs_only_itself(site):
    urls = [site.add("/stall", site.stall), "not a url", site.base + "/absent"]
    urls += [site.add(f"/{number}", article(title=f"Page {number}")) for number in range(40)]
    outcomes = list(reader.read_many(iter(urls), timeout=4))
    assert [outcome.url for outcome in outcomes] == urls
    assert [outcome.kind for outcome in outcomes[:3]] == ["timeout", "invalid_url", "http_status"]
    assert [outcome.title for outcome in outcomes[3:]] == [f"Page {number}" for number in range(40)]


def test_a_batch_is_limited_overall_and_for_each_host(site, other_site):
    lock, active, peaks = threading.Lock(), [], []

    def page(seen):
        with lock:
            active.append(seen.handler.server)
            peaks.append((len(active), active.count(seen.handler.server)))
        time.sleep(0.2)
        with lock:
            active.remove(seen.handler.server)
        return Reply("ok", content_type="text/plain")

    list(reader.read_many([server.add(f"/{n}", page) for server in (site, other_site) for n in range(12)]))
    assert [max(counts) for counts in zip(*peaks, strict=True)] == [8, 6]


def test_a_batch_streams_and_can_be_left_early(site):
    url = site.add("/", Reply("ok", content_type="text/plain"))
    outcomes = reader.read_many([url, url, site.add("/stall", site.stall)], timeout=600)
    assert [next(outcomes).content for _ in range(2)] == ["ok"] * 2
    outcomes.close()
