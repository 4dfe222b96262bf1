"""Notices an error page that was served as a success. It is still returned, since a page about errors looks alike."""

import re
from dataclasses import replace

from extractors._document import Document
from extractors.text import without_targets

_SEPARATOR = re.compile(r"\s[-–—·•»]++\s|[|｜!。！，]|[.:,：](?:\s|$)")
# A dot stands for a space or an apostrophe.
_ERROR = r"""(?x:
    (?:(?:the|this|that).)? (?:requested.)? (?:(?:page|file|document|article|post|content|resource|url|site).)?
    (?:(?:that.)?you(?:.re|.are|.were)?.(?:looking.for|requested).)?
    (?: (?:was.|is.)?not.found | (?:can.?t|cannot|could.?n.?t|could.not).be.found | does.?n[o'’]t.exist
      | no.longer.exists | is.no.longer.available )
  | (?:we.)?(?:can.?t|cannot|could.?n.?t|could.not).find.(?:that|this|the).page.{0,30} | nothing.found
  | internal.server.error | bad.gateway | service.(?:temporarily.)?unavailable | gateway.time-?out | forbidden
  | something.went.wrong | an.(?:unexpected.)?error.(?:has.)?occurred | error.establishing.a.database.connection
  | (?:(?:die|diese).)?(?:seite.)?(?:wurde.|konnte.)?(?:leider.)?nicht.gefunden(?:.werden)?
  | (?:(?:la|cette).)?page.(?:est.)?(?:introuvable|non.trouvée|n.existe.pas)
  | p[áa]gina.(?:no.encontrada|não.encontrada|non.trovata|niet.gevonden) | no.se.(?:ha.)?encontr\w++.la.página
  | nie.znaleziono.strony | strona.nie.(?:została.znaleziona|istnieje) | sidan.(?:hittades.inte|kunde.inte.hittas)
  | stránka.nenalezena | sayfa.bulunamadı | halaman.tidak.ditemukan | không.tìm.thấy.trang
  | (?:страница.)?не.найден[ао] | сторінку.не.знайдено | الصفحة.غير.موجودة
  | \w{0,8}(?:页面|頁面|网页)(?:不存在|未找到|没有找到|找不到了?) | (?:找不到|未找到)\w{0,4}(?:页面|頁面|网页)
  | \w{0,8}ページ[がは]見つかりません(?:でした)? | 페이지를.찾을.수.없습니다
)"""
_STATUS = r"""(?x:
    (?: (?:http|error|fehler|erreur|erro|errore|ошибка|错误) \W{0,3} ){0,2}
    (?: 40[34] | 410(?:\W{1,3}gone)? | 50[0234] )
    (?: \W?error )?
)"""
_HEADLINE = re.compile(
    rf"""
    \W*+
    (?: {_STATUS} (?:\W*+{_ERROR})? | {_ERROR} (?:\W*+{_STATUS})? )
    \W*+
    """,
    re.VERBOSE,
)


def noting_error_page(document: Document) -> Document:
    """`document`, which is short, with a note if its title or opening says only that there is an error."""
    opening = [line for line in without_targets(document.markdown).splitlines() if line.strip()][:2]
    for line in (document.title or "", *opening):
        for part in _SEPARATOR.split(line[:200]):
            if _HEADLINE.fullmatch(part.lower()):
                said = part.strip("#*_[] ")
                note = (
                    f'This looks like an error page ("{said}"), not the content that was asked for. Check the address.'
                )
                return replace(document, notes=(note, *document.notes))
    return document
