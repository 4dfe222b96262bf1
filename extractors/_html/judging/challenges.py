"""Recognises a bot challenge. Each test asks for a short page and a sign, so that a page about them is content."""

import re

from extractors._errors import BotWall, NoContent
from extractors._html.judging.prose import Prose, read_main_prose, read_own_words, read_prose, says_itself
from extractors._html.judging.regions import in_main_region
from extractors._html.prepare import Prepared, prepare_html
from extractors.text import count_words, html_as_utf8, one_line

_MAX_WALL_BYTES = 2_000_000

# Markup that only a challenge has. The sensors that these services add to ordinary pages are not listed.
_CHALLENGE_MARKUP = {
    "Cloudflare": (
        "_cf_chl_opt",
        "/orchestrate/chl_page/",
        "cf-browser-verification",
        'data-translate="block_headline"',
        'class="cf-error-code">1020<',
    ),
    "Anubis": ("anubis_challenge", "/.within.website/x/cmd/anubis/static/js/"),
    "go-away": ("/.well-known/.git.gammaspectra.live/git/go-away/",),
    "DataDome": ("captcha-delivery.com/c.js", "captcha-delivery.com/i.js", "captcha-delivery.com/captcha/"),
    "PerimeterX": ('id="px-captcha"', "captcha.px-cdn.net", "captcha.px-cloud.net"),
    "Akamai": ("sec-if-cpt-container", "/_sec/cp_challenge/", "bm-verify="),
    "Imperva": ("_Incapsula_Resource?SWUDNSAI", "_Incapsula_Resource?CWUDNSAI", "distil_r_captcha"),
    "AWS WAF": ("window.gokuProps", "AwsWafIntegration.checkForceRefresh"),
    "Vercel": ("/.well-known/vercel/security/",),
    "DDoS-Guard": ("/.well-known/ddos-guard/js-challenge/",),
    "Sucuri": ("sucuri_cloudproxy_js",),
    "SiteGround": ("/.well-known/sgcaptcha/",),
    "Reddit": ('name="js_challenge"',),
    "YouTube": ('action="/das_captcha',),
    "Amazon": ('action="/errors/validateCaptcha"',),
}
# Sensors that ordinary pages carry too, and that mean a challenge only when the page holds nothing else.
_SENSOR_MARKUP = {
    "Fastly": ("/_fs-ch-",),
    "Imperva": ("/_Incapsula_Resource",),
    "Kasada": ("KPSDK",),
    "AWS WAF": (".token.awswaf.com/",),
    "F5": ("/TSPD/",),
}
_CAPTCHA = ":is(.g-recaptcha, .h-captcha, .cf-turnstile, [id*=captcha i], [src*=captcha i], [action*=captcha i])"
_OTHER_FIELDS = "textarea[name]:not([name*=captcha]), [type=email], [type=password]"
# In these patterns a dot stands for a space or an apostrophe.
_CHALLENGE_TITLE = re.compile(
    r"""
    (?: just.a.moment | one.moment,?.please | attention.required | client.challenge | vercel.security.checkpoint
      | ddos-guard | (?:making.sure|checking).you(?:.re|.are).not.a.bot | pardon.our.interruption
      | access.to.this.page.has.been.denied | request.rejected | .{0,99}used.cloudflare.to.restrict.access
      | (?:human|bot|browser).(?:verification|check) | robot.check | are.you.a.(?:robot|human) | robot.or.human
      | (?:checking|verifying).your.(?:browser|connection) | radware.(?:bot.manager.)?(?:captcha|page)
      | (?:nur.)?einen.moment | un.instant | u[nm].momento | even.geduld | один.момент | 请稍候 | しばらくお待ちください
    ) \W* (?:\|.cloudflare)?
    """,
    re.VERBOSE,
)
_CHALLENGE_WORDS = re.compile(
    r"""
      (?:verify|verifying|confirm|prove|make.sure|making.sure|check|checking|(?:so.we|let.us).know) .(?:that.)?
      you(?:.are|.re) .(?:a.)? (?:human|real.person|not.a.(?:ro)?bot)
    | are.you.a.(?:robot|human)\? | made.us.think.you.were.a.bot | can.t.tell.if.you.re.a.human
    | checking.(?:your.browser|if.the.site.connection|that.your.connection.is.secure)
    | (?:unusual|automated|suspicious).(?:traffic|activity|requests).from.your
    | enable.javascript.and.cookies.to.continue | please.enable.js.and.disable.any.ad.?blocker
    | press.(?:&|and).hold.to | incapsula.incident.id | your.request.is.being.verified
    | sorry,.you.have.been.blocked | blocked.by.network.security | used.cloudflare.to.restrict.access
    | may.be.sending.automated.queries
    | your.(?:request|ip(?:.address)?).(?:has.been|was|is).(?:temporarily.)?blocked
    | complete.the.(?:security.check|captcha|following.challenge)
    | ^reference.\#\d++\.[0-9a-f]++\.                                                       # Akamai's refusal
    | dass.sie.(?:ein.mensch|kein.(?:ro)?bot(?:er)?).sind | ihr.browser.wird.(?:über|ge)prüft
    | que.vous.(?:êtes.(?:un.)?humain|n.êtes.pas.un.robot) | vérification.de.votre.navigateur
    | que.(?:usted.)?(?:eres|es).(?:un.)?(?:ser.)?humano | que.no.(?:eres|es).un.robot
    | você.(?:é.humano|não.é.um.robô)
    | (?:che.sei|di.essere).un.(?:essere.)?umano | non.(?:sei|essere).un.robot
    | dat.(?:u|je).(?:een.mens|geen.robot).bent | że.(?:jesteś.człowiekiem|nie.jesteś.robotem)
    | вы.не.робот | что.вы.человек | запросы.отправляли.вы | проверка.браузера
    | [您你]是(?:否是)?真人 | 人机(?:身份)?验证 | 完成(?:安全|下方|以下)?验证
    | 人間であることを確認 | ロボットではないこと | 사람인지.확인 | 로봇이.아[님닙]
    """,
    re.VERBOSE,
)
# A challenge's headline is a name, or speaks of the check. It neither asks how nor promises a remedy.
_ABOUT_THE_CHECK = re.compile(
    r"""
    v[eé]rif | check | secur | sicher | s[ée][cg]ur | prüf | block | bloq | denied | access | acc[eè]s | zugriff | sorry
    | bot | human | humain | mensch | captcha | moment | wait | unusual | about.this.page
    | провер | доступ | бот | 验证 | 確認 | 확인
    """,
    re.VERBOSE,
)
_EXPLAINING_HEADLINE = re.compile(
    r"""
    \b(?: what | how | fix | fixing | explained | understanding | troubleshooting | means | guide | warum | beheben
        | bedeutet | erklärt | comment | pourquoi | corriger | qué | cómo | solucionar | как | почему | что.такое )\b
    | \b1[01]\d\d\b         # one of Cloudflare's error codes, on a page without its markup
    | 如何 | 什么 | 解决 | 原因 | とは | 対処 | 방법
    """,
    re.VERBOSE,
)


def raise_for_wall(body: bytes, content_type: str) -> None:
    """Raise `BotWall` if the body of a refusal is a challenge."""
    if len(body) > _MAX_WALL_BYTES:
        return
    html = html_as_utf8(body, content_type)
    try:
        page = prepare_html(html, "")
    except NoContent:
        return
    raise_for_challenge(page, read_prose(page.body), html)


def raise_for_challenge(page: Prepared, prose: Prose, html: bytes) -> None:
    # A wordy challenge is never a large one, and each mark costs a search of all the markup.
    if prose.words > (400 if len(html) < 60_000 else 150):
        return
    sensors = _SENSOR_MARKUP if prose.words < 40 and _is_bare(page, prose) else {}
    for vendor, marks in (*_CHALLENGE_MARKUP.items(), *sensors.items()):
        if any(mark.encode() in html and mark not in page.text for mark in marks):
            raise _bot_wall(f"{vendor}'s bot check")
    if prose.words > 150 or prose.is_document:
        return
    if _looks_like_a_check(page):
        raise _bot_wall("a bot check")


def _looks_like_a_check(page: Prepared) -> bool:
    main = read_main_prose(page.body)
    says_so = any(says_itself(_CHALLENGE_WORDS, line.lower()) for line in (page.title, *read_own_words(page.body)))
    is_in_a_site = page.body.css_first("article, nav") is not None
    if _CHALLENGE_TITLE.fullmatch(one_line(page.declared.title).lower()) and main.links <= 10:
        return says_so or not is_in_a_site or main.words < 15
    headlines = in_main_region(page.body, "h1")
    headline = one_line(headlines[0].text()[:300]).lower() if headlines else ""
    if _EXPLAINING_HEADLINE.search(headline or page.title.lower()) and not page.title.startswith("http"):
        return False
    # A form with other fields uses its captcha against spam.
    if in_main_region(page.body, _CAPTCHA) and not in_main_region(page.body, _OTHER_FIELDS):
        return says_so or (main.words < 10 and main.links <= 6)
    has_another_subject = count_words(headline) >= 4 and main.words >= 25 and not _ABOUT_THE_CHECK.search(headline)
    return says_so and main.links <= 6 and main.words <= 100 and not (is_in_a_site or has_another_subject)


def _is_bare(page: Prepared, prose: Prose) -> bool:
    return not prose.links and (not prose.words or "browser" in prose.text) and not page.declared.first("description")


def _bot_wall(what: str) -> BotWall:
    return BotWall(f"The site answered with {what} in place of the page. Try another source, or open it in a browser.")
