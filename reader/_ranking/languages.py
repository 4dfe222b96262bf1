"""What a query's language contributes: its stemmer, and the words that only make it a question."""

from collections import Counter
from collections.abc import Iterable

# Common words weigh little in any page. These lists exist for the words that are rare in a manual but say nothing
# about the answer: pronouns, question words and their auxiliaries. The articles are there to tell the language.
_FUNCTION_WORDS = {
    "english": """
        a about actually after again also am an and another any anything are aren as at be because been being
        but by can could d did didn do does doesn doing don for from get gets getting go going got had has have
        having he her here his how i if in into is isn it its itself just ll m may me might much my myself need
        of on onto or our please possible re really s she should so some someone something still such t than
        that the their them then there these they thing things this those to too up us ve very want was way we
        were what whatever when where whether which who whom why will with won would you your
    """,
    "german": """
        aber als am an auch auf aus bei beim bin bitte damit dass das dem den der des die dies diese dieser
        dieses du ein eine einem einen einer eines er es etwas für gibt habe haben hat ich ihr im in ist kann
        können lässt man mein meine meinem meinen meiner meines mich mir mit muss möchte nach oder sich sie sind
        so soll sollte um und uns vom von wann warum was welche welchem welchen welcher welches wenn wer werden
        weshalb wie wieso will wir wird wo woher womit wozu zu zum zur
    """,
    "french": """
        à ai au aux avec c ce ces cet cette combien comment d dans de des dois doit du elle en est et faire faut
        il ils j je l la le les lequel leur m ma me mes moi mon ne nous on ou où par peut peux pour pourquoi
        puis qu quand que quel quelle quelles quels qui quoi s sa se ses si son sont sur t un une veux vos votre
        vous y
    """,
    "spanish": """
        a al como con cual cuando cuál cuáles cuándo cuánto cómo de debe debo del donde dónde el en es esta este
        esto está hacer hago hay la las le lo los me mi mis o para por puede puedo que quiero quién qué se si
        son su sus tengo un una unos y yo
    """,
    "portuguese": """
        a ao as com como da das de devo do dos e em eu fazer faço meu meus minha na no o onde os ou para pode
        por porque posso quais qual quando que quem quero se são um uma é
    """,
    "italian": """
        a al che chi come con cosa da dei del della devo di dove e fare gli i il in io la le lo mi mia mio nel o
        per perché posso può qual quale quali quando si sono un una voglio è
    """,
    "dutch": """
        aan dat de die dit een en er het hoe ik in is je kan kun met mijn moet naar of om op te van voor waar
        waarom wanneer wat welk welke wie wil zijn
    """,
    "polish": """
        co czy dla dlaczego do gdzie i jak jaka jaki jakie jest kiedy który mogę moje można mój na o się to w z
        że
    """,
    "russian": """
        а бы в во где для есть зачем и из или к как какая какие каким каких какого какое какой какую когда кто
        ли мне мог могу можно мои мой моя моё моего моей мы на надо нужно о от по почему при с сделать сколько
        со такое у чем что чтобы это я
    """,
    "arabic": """
        أريد أستطيع أن أنا أو أي أين إذا إلى التي الذي على عن في كم كيف كيفية لماذا ما ماذا متى مع من هذا هذه هل
        هو هي يجب يمكن يمكنني
    """,
    "hindi": """
        और कब कर करता करते करना करने करूँ करें कहाँ का कि कितना कितने किस की के कैसे को कौन क्या क्यों चाहिए
        जाता पर मुझे में मेरा मेरी मेरे मैं यह या लिए सकता सकते से हूँ है हैं हो होता हुआ हुई हुए गया गई जाए करूं
    """,
}
FUNCTION_WORDS = {language: frozenset(words.split()) for language, words in _FUNCTION_WORDS.items()}

_VAGUE_WORDS = """
    able across ahead almost along already always anyway anywhere apart around ask asked asking away back become
    becomes best between both bring came certain come comes coming correct correctly down during each easily easy
    either else enough even ever every everything exactly far few find fine first further gave give given gives
    giving gone good happen happened happening happens help however instead keep keeping keeps kept kind know known
    leave leaves less let lets like little look looking looks lot lots made make makes making many maybe mean means
    more most never nice no nobody not nothing now off often ok okay once one ones only other others otherwise out
    over own per pick proper properly put puts putting quite rather real right same say says see seem seems seen
    several simple simply somehow sometimes somewhere soon stay stays stop stops sure take taken takes taking tell
    tells think three through together told took tried try trying turn turns two under until use used uses using
    usual usually various via wants well went while within without work working works yet
"""
VAGUE_WORDS = frozenset(_VAGUE_WORDS.split())
"""In an English question these say how something is wanted, not what. Its answer seldom has them."""

UNSPACED_QUESTION_WORDS = """
    为什么 為什麼 怎么样 怎麼樣 是什么 是什麼 如何 怎么 怎麼 怎样 怎樣 什么 什麼 哪些 哪个 哪個 哪里
    哪裡 是否 可以 应该 應該 请问 請問 我想 我的 我 吗 嗎 呢 するにはどうすればよいですか
    どうすればよいですか どうすればいいですか どうすれば どうやって どのように 教えてください するには
    できますか したいです したい でしょうか ですか ますか とは なぜ には どこ どの 方法 어떻게 무엇
    하나요 인가요 합니까 방법 อย่างไร ยังไง อะไร ทำไม ที่ไหน เท่าไร
    หรือไม่ ได้ไหม ไหม วิธี ฉัน
""".split()  # noqa: SIM905

_STEMMERS = {
    "ca": "catalan",
    "cs": "czech",
    "da": "danish",
    "et": "estonian",
    "eu": "basque",
    "fi": "finnish",
    "hu": "hungarian",
    "id": "indonesian",
    "lt": "lithuanian",
    "nb": "norwegian",
    "nn": "norwegian",
    "no": "norwegian",
    "ro": "romanian",
    "sv": "swedish",
    "tr": "turkish",
}
_BY_SCRIPT = (
    ("\u0370", "\u03ff", "greek"),
    ("\u0400", "\u052f", "russian"),
    ("\u0530", "\u058f", "armenian"),
    ("\u0600", "\u06ff", "arabic"),
    ("\u0900", "\u097f", "hindi"),
    ("\u0b80", "\u0bff", "tamil"),
)


def latin_language(words: Iterable[str], declared: str | None) -> str:
    """The language of a page's Latin letters. Translated manuals often declare none, or their original's."""
    if known := _STEMMERS.get((declared or "").lower().partition("-")[0]):
        return known
    counts = Counter(words)
    votes = {
        language: sum(counts[word] for word in common if word < "\u0370" and len(word) > 1)
        for language, common in FUNCTION_WORDS.items()
    }
    # A translation keeps English in its code and its untranslated parts, so English needs a clear lead.
    votes["english"] //= 2
    return max(votes, key=votes.__getitem__)


def language_of(word: str, latin: str) -> str:
    if word < "\u0370":
        return latin
    return next((language for first, last, language in _BY_SCRIPT if first <= word[0] <= last), latin)
