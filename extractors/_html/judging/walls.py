"""Tells a page from what stands in its place: a challenge, or a login or consent form.

Every test asks for a short page as well as a sign, so that a page that discusses such things is content.
"""

import re

from extractors._errors import AccessWall, BotWall, NoContent
from extractors._html.judging.prose import Prose, read_prose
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
    ),
    "Anubis": ("anubis_challenge", "/.within.website/x/cmd/anubis/static/js/"),
    "DataDome": ("captcha-delivery.com/c.js", "captcha-delivery.com/i.js", "captcha-delivery.com/captcha/"),
    "PerimeterX": ('id="px-captcha"', "captcha.px-cdn.net", "captcha.px-cloud.net"),
    "Akamai": ("sec-if-cpt-container", "/_sec/cp_challenge/", "bm-verify="),
    "Imperva": ("_Incapsula_Resource?SWUDNSAI", "_Incapsula_Resource?CWUDNSAI", "distil_r_captcha"),
    "AWS WAF": ("window.gokuProps", "AwsWafIntegration.checkForceRefresh"),
    "Vercel": ("/.well-known/vercel/security/",),
    "DDoS-Guard": ("/.well-known/ddos-guard/js-challenge/",),
    "Sucuri": ("sucuri_cloudproxy_js",),
    "SiteGround": ("/.well-known/sgcaptcha/",),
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
_CHALLENGE_TITLE = re.compile(
    r"(?:just a moment|one moment,? please|attention required|client challenge|vercel security checkpoint|ddos-guard"
    r"|making sure you.re not a bot|pardon our interruption|access to this page has been denied|request rejected"
    r"|(?:human|bot|browser) (?:verification|check)|robot check|are you a (?:robot|human)|robot or human"
    r"|(?:checking|verifying) your (?:browser|connection)|radware (?:bot manager )?(?:captcha|page)"
    r"|einen moment|nur einen moment|un instant|un momento|um momento"
    r"|even geduld|один момент|请稍候|しばらくお待ちください"
    r")\W*(?:\| cloudflare)?"
)
_CHALLENGE_WORDS = re.compile(
    r"(?:verify|verifying|confirm|prove|make sure|making sure|check|so we know) (?:that )?you(?: are|.re) (?:a )?"
    r"(?:human|real person|not a (?:ro)?bot)|are you a (?:robot|human)\?"
    r"|checking (?:your browser|if the site connection|that your connection is secure)"
    r"|(?:unusual|automated|suspicious) (?:traffic|activity|requests) from your|made us think you were a bot"
    r"|enable javascript and cookies to continue|please enable js and disable any ad ?blocker|press (?:&|and) hold to"
    r"|incapsula incident id|sorry, you have been blocked|blocked by network security|your request is being verified"
    r"|your (?:request|ip(?: address)?) (?:has been|was|is) (?:temporarily )?blocked"
    r"|complete the (?:security check|captcha|following challenge)|access denied.{0,400}reference #\d"
    r"|dass sie (?:ein mensch|kein (?:ro)?bot(?:er)?) sind|ihr browser wird (?:über|ge)prüft"
    r"|que vous (?:êtes (?:un )?humain|n.êtes pas un robot)|vérification de votre navigateur"
    r"|que (?:usted )?(?:eres|es) (?:un )?(?:ser )?humano|que no (?:eres|es) un robot|você (?:é humano|não é um robô)"
    r"|(?:che sei|di essere) un (?:essere )?umano|non (?:sei|essere) un robot|dat (?:u|je) (?:een mens|geen robot) bent"
    r"|że (?:jesteś człowiekiem|nie jesteś robotem)|вы не робот|что вы человек|запросы отправляли вы|проверка браузера"
    r"|[您你]是(?:否是)?真人|人机(?:身份)?验证|完成(?:安全|下方|以下)?验证"
    r"|人間であることを確認|ロボットではないこと|사람인지 확인|로봇이 아[님닙]"
)

_LOGIN = (
    r"(?:log|sign) ?-?(?:in|on)\b|authentication required|anmeld|einloggen|connexion|se connecter|connectez-vous"
    r"|inicia[r]? sesión|entrar\b|accedi\b|inloggen|zaloguj|войти|вход\b|登录|登入|ログイン|로그인"
)
_LOGIN_NAME = re.compile(rf"(?<![a-z])(?:{_LOGIN})")
_LOGIN_DEMAND = re.compile(
    r"(?:log ?in|sign in|subscribe|register)(?: or [\w ]{3,20})? to (?:continue|view|see|read|access)"
    r"|(?:must|need to|have to) (?:be )?(?:log|sign)(?:ged|ed)? ?in to (?:continue|view|see|read|access)"
    r"|(?:only (?:available|visible) (?:to|for)|is for) (?:paid |registered |logged.in )?(?:members|subscribers|users)"
    r"|melden sie sich an, um|connectez-vous pour|inicia sesión para|登录后(?:查看|可见|继续)|ログインが必要"
)
_LOGIN_FIELDS = (
    ":is([type=email], [autocomplete~=username], form[action*=login i], form[action*=auth i], [href*=oauth])"
)
_CONSENT_TOPIC = re.compile(r"cookie|consent|tracking|einwilligung|zustimm|personali[sz]|werbung|données personnelles")
_CONSENT_BUTTON = re.compile(
    r"accept|agree|allow all|akzeptier|zustimm|einverstanden|acept|accett|aceit|akkoord|принять|同意", re.IGNORECASE
)
_CONSENT_LINK = re.compile(r"(?:accept|allow) all(?: cookies)?|i (?:agree|accept)|alle akzeptieren", re.IGNORECASE)
_POLICY_TITLE = re.compile(r"policy|notice|statement|erklärung|richtlinie|politi|beleid")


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
    if _CHALLENGE_TITLE.fullmatch(one_line(page.declared.title).lower()) and prose.links <= 10:
        raise _bot_wall("a bot check")
    says_so = _is_said(_CHALLENGE_WORDS, f"{page.title} {prose.text}".lower())
    # A form with other fields uses its captcha against spam.
    if page.body.css_first(_CAPTCHA) is not None and page.body.css_first(_OTHER_FIELDS) is None:
        is_challenge = says_so or (prose.words < 10 and prose.links <= 6)
    else:
        is_challenge = (
            says_so and prose.links <= 6 and prose.words <= 100 and page.body.css_first("article, nav") is None
        )
    if is_challenge:
        raise _bot_wall("a bot check")


def _is_bare(page: Prepared, prose: Prose) -> bool:
    return not prose.links and (not prose.words or "browser" in prose.text) and not page.declared.first("description")


def _is_said(words: re.Pattern[str], text: str) -> bool:
    """Whether the page says these words itself, and does not quote them."""
    found = words.search(text)
    return found is not None and not re.search('["“„«‘「]', text[max(0, found.start() - 12) : found.start()])


def _bot_wall(what: str) -> BotWall:
    return BotWall(f"The site answered with {what} in place of the page. Try another source, or open it in a browser.")


def raise_for_access_wall(page: Prepared, prose: Prose, *, is_shell: bool) -> None:
    if prose.is_document:
        return
    if _asks_for_login(page, prose):
        raise AccessWall(
            "The site asks for a login in place of the page. Try a public source, or pass credentials as headers."
        )
    if not is_shell and _asks_for_consent(page, prose):
        raise AccessWall("The site asks for consent to cookies in place of the page. Try another source, or a browser.")


def _asks_for_login(page: Prepared, prose: Prose) -> bool:
    if prose.words > 100:
        return False
    others = [line for line in prose.lines if line != page.title and not _is_said(_LOGIN_DEMAND, line.lower())]
    if prose.words <= 40 and count_words(" ".join(others)) < 12 and _is_said(_LOGIN_DEMAND, prose.text.lower()):
        return True
    heading = page.body.css_first("h1") or page.body.css_first("h2")
    named = _LOGIN_NAME.search(f"{page.declared.title} {heading.text() if heading else ''}"[:600].lower())
    if page.body.css_first("input[type=password]") is not None:
        return bool(named or (prose.words <= 12 and prose.links <= 10) or _LOGIN_DEMAND.search(prose.text.lower()))
    return bool(named) and prose.words <= 50 and page.body.css_first(_LOGIN_FIELDS) is not None


def _asks_for_consent(page: Prepared, prose: Prose) -> bool:
    """Nearly all the text must be about consent, or this is a page with a banner."""
    if prose.words > 500 or _POLICY_TITLE.search(page.title.lower()):
        return False
    long = [line for line in prose.lines if len(line) > 25]
    about = sum(len(line) for line in long if _CONSENT_TOPIC.search(line.lower()))
    is_all = about >= 50 and 2 * about > sum(map(len, long)) if prose.lines else bool(prose.banner)
    announced = re.match(
        r"before you continue|bevor sie zu|avant d.accéder|antes de (?:ir|continuar)", page.title.lower()
    )
    if not (announced or (is_all and prose.links <= 15 and not (prose.lines and prose.banner))):
        return False
    buttons = page.body.css(":is(button, [type=submit], [role=button], a[class*=btn], a[class*=button])")[:50]
    if any(_CONSENT_BUTTON.search(button.text()[:80] or button.attrs.get("value") or "") for button in buttons):
        return True
    return any(_CONSENT_LINK.fullmatch(link.text().strip()) for link in page.body.css("a")[:50])
