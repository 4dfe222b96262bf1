import json

import pytest

from extractors import AccessWall, BotWall, EmptyShell, Moved
from extractors._html.judging.challenges import raise_for_wall
from tests.extractors.html.pages import ARTICLE, MENU, PROSE, page, read

SCRIPT = '<script src="/app.js"></script>'
LOGIN = '<form><input name="user"><input type="password"><button>Go</button></form>'
BANNER = '<div class="cookie-banner"><p>We use cookies to count our visitors.</p><button>Accept all</button></div>'

CHALLENGES = {
    "cloudflare": ("Un momento…", "<p>site.example</p><script>window._cf_chl_opt={}</script>"),
    "cloudflare block": ("Attention Required! | Cloudflare", "<h1>Sorry, you have been blocked</h1>"),
    "anubis": ("Wait", f'<script id="anubis_challenge" type="application/json">{{}}</script><p>{PROSE * 9}</p>'),
    "datadome": ("site.example", '<script src="https://ct.captcha-delivery.com/c.js"></script>'),
    "perimeterx": ("Shop", f'{MENU}<div id="px-captcha"></div>'),
    "akamai": ("Access Denied", "<h1>Access Denied</h1>You may not access this server.<p>Reference #18.4f2.17"),
    "imperva": ("", '<iframe src="/_Incapsula_Resource?SWUDNSAI=31"></iframe>'),
    "aws": ("", "<script>window.gokuProps={}</script><div id='challenge-container'></div>"),
    "fastly": ("Client Challenge", '<script src="/_fs-ch-1/script.js"></script><p>A part could not load.</p>'),
    "vercel": ("Vercel Security Checkpoint", "<p>We're verifying your browser</p>"),
    "youtube": ("YouTube", '<p>Perdón por la interrupción.</p><form action="/das_captcha?fw=1"></form>'),
    "captcha": ("Shop", f'{MENU}<p>Please confirm that you are not a robot.</p><div class="g-recaptcha"></div>'),
    "bare captcha": ("Security check", '<form><div class="h-captcha" data-sitekey="k"></div></form>'),
    "german": ("Prüfung", "<p>Bitte bestätigen Sie, dass Sie ein Mensch sind.</p>"),
    "french": ("Contrôle", "<p>Confirmez que vous n’êtes pas un robot.</p>"),
    "russian": ("Ой", "<p>Подтвердите, что вы не робот</p>"),
    "chinese": ("验证", "<p>请完成安全验证</p>"),
}


@pytest.mark.parametrize("kind", CHALLENGES)
def test_a_challenge_is_a_bot_wall(kind):
    title, body = CHALLENGES[kind]
    with pytest.raises(BotWall):
        read(body, f"<title>{title}</title>")
    with pytest.raises(BotWall):
        raise_for_wall(page(body, f"<title>{title}</title>").encode(), "text/html")


@pytest.mark.parametrize(
    "body", [b"", b"\xff\x00", b'{"error":"slow down"}', b"<h1>403 Forbidden</h1>", LOGIN.encode()]
)
def test_a_plain_refusal_is_no_bot_wall(body):
    assert raise_for_wall(body, "text/html") is None


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("Sign in · Forge", f"{MENU}<h1>Sign in to Forge</h1>{LOGIN}"),
        ("Wiki", f"<h1>Anmelden</h1>{LOGIN}"),
        ("Router", LOGIN),
        ("Log in", '<h1>Welcome back</h1><form><input type="email"><button>Continue</button></form>'),
        ("Thread", f"{MENU * 90}<p>You must be logged in to view this topic.</p>"),
        ("Thread", f'{MENU}<p>Please <a href="/login">log in</a> to continue.</p>'),
        ("Before you continue", f"<p>We use cookies and data to:</p><p>{PROSE}</p><button>Accept all</button>"),
        ("Zeitung", "<p>Wir brauchen Ihre Einwilligung zu Werbung und Tracking.</p><button>Zustimmen</button>"),
    ],
)
def test_a_login_or_consent_form_is_an_access_wall(title, body):
    with pytest.raises(AccessWall):
        read(body, f"<title>{title}</title>")


@pytest.mark.parametrize(
    "body",
    [
        '<div id="root"></div>',
        "<app-root>Loading...</app-root>",
        "<p>You need to enable JavaScript to run this app.</p>",
        f'{MENU}<h1>Docs</h1><main><div class="spinner"></div></main><footer>{PROSE}</footer>',
        f'{MENU}<div class="skeleton"></div><p>Loading…</p>',
        f'<div id="root"></div>{BANNER}',
        '<header><a href="/">Home</a><a href="/a">A</a><a href="/b">B</a></header><div id="view"></div>',
        "<noscript>This page needs JavaScript.</noscript>",
    ],
)
def test_a_page_that_waits_for_scripts_is_a_shell(body):
    with pytest.raises(EmptyShell):
        read(body + SCRIPT, "<title>Docs</title>")


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("Status", f"<p>OK</p>{SCRIPT}"),
        ("It works", f"<h1>It works</h1>{SCRIPT}"),
        ("Note", f"<noscript>Please enable JavaScript.</noscript><p>Back on Monday.</p>{SCRIPT}"),
        ("Demo", f'<h1>Demo</h1><p>Drag the slider below to change the tide.</p><div id="app"></div>{SCRIPT}'),
        ("Index of /", f'<h1>Index of /</h1><ul><li><a href="a.txt">a.txt</a></ul>{SCRIPT}'),
        ("Just a moment...", f"{ARTICLE * 3}<p>It says: verify you are human.</p>"),
        ("Walls", "<h1>Walls</h1><p>The page says “Verify you are human” and sets <code>_cf_chl_opt</code>.</p>"),
        ("Errors", "<h1>Errors</h1><pre>Checking your browser before accessing</pre>"),
        (
            "Blog",
            f"{MENU}<article><h1>Bots</h1><p>Sites ask you to prove you are human.</p></article>",
        ),
        ("Tides", f'{ARTICLE}<script src="/cdn-cgi/challenge-platform/scripts/jsd/main.js"></script>'),
        ("Contact", '<p>Write to us.</p><textarea name="m"></textarea><div class="g-recaptcha"></div>'),
        ("Tides", f"<header>{LOGIN}</header><h1>Tides</h1><p>{PROSE}</p>"),
        ("How to log in", f"<h1>How to log in</h1><p>{PROSE}</p>"),
        ("Tides", f"<h1>Tides</h1><p>{PROSE}</p><p>Log in to view comments.</p>"),
        ("Tides", f"<h1>Tides</h1><p>{PROSE}</p>{BANNER}"),
        ("Note", f"<h1>Note</h1><p>Back on Monday.</p>{BANNER}"),
        ("Cookies", f"<main><h1>Cookies</h1><p>Bake the cookies for twelve minutes.</p></main>{BANNER}"),
    ],
)
def test_a_short_page_or_one_about_walls_is_content(title, body):
    assert read(body, f"<title>{title}</title>").markdown


@pytest.mark.parametrize("content", ["0; url=../new", "0;URL='../new'", "3, ../new", " 0.5 ; Url = ../new "])
def test_a_refresh_stub_has_moved(content):
    with pytest.raises(Moved) as moved:
        read('<a href="../new">Redirecting</a>', f'<meta http-equiv="Refresh" content="{content}">')
    assert moved.value.target == "https://site.example/new"


@pytest.mark.parametrize(
    ("head", "body"),
    [
        ('<meta http-equiv="refresh" content="5">', "<p>Queue: 3</p>"),
        ('<meta http-equiv="refresh" content="5; url=page#top">', "<p>Queue: 3</p>"),
        ('<meta http-equiv="refresh" content="900; url=/logout">', "<p>Queue: 3</p>"),
        ('<meta http-equiv="refresh" content="0; url=javascript:go()">', "<p>Queue: 3</p>"),
        ('<meta name="refresh" content="0; url=/new">', "<p>Queue: 3</p>"),
        ('<noscript><meta http-equiv="refresh" content="0; url=/nojs"></noscript>', "<p>Queue: 3</p>"),
        ('<meta http-equiv="refresh" content="5; url=/next">', ARTICLE * 2),
    ],
)
def test_other_refreshes_are_content(head, body):
    assert read(body, head).markdown


def test_a_stub_that_forwards_with_and_without_scripts_has_moved():
    fallback = '<noscript><meta http-equiv="refresh" content="0; url=/new"></noscript>'
    with pytest.raises(Moved):
        read("", f'<script>location.replace("/new")</script>{fallback}')


@pytest.mark.parametrize(
    "body",
    ['<div id="app">Loading…</div>', f"<main><h1>API</h1><p>Fetching the manual, please wait</p></main>{SCRIPT}"],
)
def test_a_notice_of_waiting_is_no_content(body):
    with pytest.raises(EmptyShell):
        read(MENU + body, "<title>API</title>")


def test_an_unfilled_template_is_a_shell():
    with pytest.raises(EmptyShell):
        read("<div><h1>{{ page.title }}</h1><p>{{ page.body }}</p></div>" + SCRIPT)


def test_flat_blocks_in_data_keep_their_headings_and_code():
    blocks = [
        {"type": "heading", "text": "Tides"},
        {"type": "paragraph", "text": PROSE * 2},
        {"type": "code", "code": "ls"},
    ]
    markdown = read(f'<div id="root"></div><script type="application/json">{json.dumps(blocks)}</script>').markdown
    assert markdown.startswith("## Tides")
    assert markdown.endswith("```\nls\n```")


NEWSLETTER = '<form action="/join"><input type="email"><button>Join</button></form>'


@pytest.mark.parametrize(
    ("title", "body"),
    [
        (
            "Sign in with Google is now available",
            f"<h1>Sign in with Google is now available</h1><p>Link it in Settings.</p><footer>{NEWSLETTER}</footer>",
        ),
        ("Login issues fixed", f"<h1>Login issues fixed</h1><p>Version 2.1 mends the timeout.</p>{NEWSLETTER}"),
        ("Anmeldung", f'<h1>Anmeldung</h1><p>Der Kurs beginnt am 3. Mai.</p><div id="footer">{NEWSLETTER}</div>'),
        ("Pump", f"<header><h1>Forum</h1>{LOGIN}</header><h2>Pump</h2><p>Which fuse?</p><p>Five amps.</p>"),
        ("登录失败", f'<div class="top-bar">{LOGIN}</div><h1>登录失败</h1><p>清除缓存就好了。</p>'),
        ("Pump", f"<div>{LOGIN}</div><main><h1>Pump</h1><p>Which fuse?</p></main>"),
        ("Pump", f'<div>{LOGIN}</div><h1>Pump</h1><div class="post">Which fuse does it take?</div>'),
        ("Pump", '<h1>Pump</h1><p>Which fuse?</p><form><input type="password"><textarea></textarea></form>'),
        ("Pump", "<h1>Pump</h1><p>Five amps.</p><aside><p>Log in to see your history.</p></aside>"),
        ("Pump", '<h1>Pump</h1><p>Five amps.</p><footer><div class="g-recaptcha"></div></footer>'),
        ("Error 1020", "<h1>Error 1020</h1><p>Cloudflare shows Sorry, you have been blocked for a firewall rule.</p>"),
        ("Fix error 1020", "<h1>Fix error 1020</h1><p>Your request was blocked by a rule. Ask the site's owner.</p>"),
        ("Fehler 1020", "<h1>Fehler 1020</h1><p>Die Meldung verlangt zu zeigen, dass Sie ein Mensch sind.</p>"),
        ("Tides", f"<div><h2>Log in</h2>{LOGIN}</div><h1>Spring tides come early</h1><p>They start on Monday.</p>"),
        ("Tides", f"<h2>Log in</h2>{LOGIN}<article><div><header><h1>Spring tides come early</h1><p>They start today."),
        ("Vraag", f'<div id="kop">{LOGIN}</div><h1>Vraag</h1><p>Welke zekering?</p><p>Vijf ampère.</p>'),
        ("Single sign-on", f"<h1>Single sign-on</h1><p>SAML is now on all plans.</p>{NEWSLETTER}"),
        ("Login", '<h1>Login</h1><p>The tool keeps a token. See <a href="/docs/oauth">the flow</a>.</p>'),
        ("Plans", "<h1>Plans</h1><p>Export is only available to paid users.</p>"),
        ("Blocks", "<h1>Blocks</h1><p>It is this page:</p><blockquote>Sorry, you have been blocked</blockquote>"),
        ("Cookies", "<h1>Cookies</h1><p>A cookie is a name and a value that the browser sends back.</p><button>Accept"),
        ("Just a moment", f"{MENU}<article><h1>Just a moment</h1><p>{PROSE}</p></article>"),
        (
            "Cookies",
            "<h1>Cookies</h1><p>A cookie is a small file that a site asks the browser to keep for later visits.</p>"
            "<div><p>This site uses cookies too.</p><button>Accept</button></div>",
        ),
        (
            "Les cookies",
            "<h1>Les cookies</h1><p>Un cookie est un petit fichier que le navigateur garde pour un site.</p>"
            "<footer><button>Accepter</button></footer>",
        ),
    ],
)
@pytest.mark.parametrize("whole_page", [False, True])
def test_a_sign_outside_the_main_region_or_only_spoken_of_is_no_wall(title, body, whole_page):
    assert read(body, f"<title>{title}</title>", whole_page=whole_page).markdown


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("Login – Forge", '<form><table><tr><th>Name<td><input><tr><th>Password<td><input type="password"></table>'),
        ("Sign in", f'<h1>Forge</h1><div class="modal">{LOGIN}</div>'),
        ("Bei Forge anmelden", f"<header>{MENU}</header><main><p>{PROSE}</p>{LOGIN}</main><footer>{NEWSLETTER}"),
        ("用户登录", f"<p>{PROSE}</p>{LOGIN}"),
        ("Router", f"<p>Welcome to the router.</p>{LOGIN}<p>Forgot your password?</p>"),
        ("Tides", "<h1>Tides</h1><p>This post is for paid subscribers.</p>"),
        ("Sign in to Forge", '<main><form action="/u/login"><input name="username"></form></main>'),
    ],
)
def test_a_login_form_that_is_the_page_is_still_a_wall(title, body):
    with pytest.raises(AccessWall):
        read(body, f"<title>{title}</title>")


def test_data_never_drops_what_the_page_itself_says():
    data = json.dumps({"body": f"<p>{PROSE}</p><p>{'The gates open at dawn. ' * 30}</p>"})
    shown = f"<h1>Tides</h1><p>{PROSE}</p><p>Closed until 4 May.</p>"
    markdown = read(f'{shown}<script type="application/json">{data}</script>').markdown
    assert "open at dawn" in markdown and "Closed until 4 May." in markdown and markdown.count(PROSE.strip()) == 1


def test_googles_consent_form_is_a_wall_in_any_language():
    form = '<form action="https://consent.youtube.com/save"><button>Hyväksy kaikki</button></form>'
    with pytest.raises(AccessWall):
        read(f"<h1>Ennen kuin jatkat</h1><p>{PROSE * 3}</p>{form}")
