import pytest

from tests.reader.views.conftest import sections


def best(show, texts, query):
    return int(show(sections(*texts), query=query).passages[0].section[-1])


@pytest.mark.parametrize("written", ["`maxRetries`", r"max\_retries", "`--max-retries`", "max retries", "MAX_RETRIES"])
@pytest.mark.parametrize("asked", ["maxRetries", "max_retries", "--max-retries", "max retries", "maxretries"])
def test_identifiers_match_in_every_spelling(show, written, asked):
    texts = ["Retries wait a second, up to the max.", f"Raise {written} on a poor line.", "Nothing here."]
    assert best(show, texts, asked) == 1


@pytest.mark.parametrize(
    ("query", "other", "answer"),
    [
        ("connecting", "The sky is blue.", "It connects at once."),
        ("certifcate", "The sky is blue.", "Give the certificate."),
        ("read timeout", "A timeout applies to all that we read.", "A read timeout applies to all that we do."),
        ("How do I wipe a folder?", "How the tool starts.", "Deletes the directory."),
        ("write ahead log", "We write a log.", "The WAL is what we write to the log first."),
        ("-x", "Plan x is the default.", "Use -x to trace."),
        (
            "Wie ändere ich Kennwörter?",
            "Die Datei ist auf der Platte.",
            "Das Benutzerkennwort wird mit passwd geändert.",
        ),
        ("depots signes", "Le paquet est dans la liste.", "Le dépôt est signé par la clé."),
        ("¿Cómo configuro las redes?", "Los paquetes de la lista.", "La configuración de la red es simple."),
        ("как удалить пакеты", "Как работает сеть.", "Удаление пакета выполняет apt."),
        ("如何设置代理？", "如何安装软件。", "代理服务器的设置在这里。"),
        ("プロキシを設定するには？", "ソフトを入れるには次を実行する。", "プロキシーの設定はここにあります。"),
        ("프록시 설정", "패키지를 설치합니다.", "프록시를 설정하려면 파일을 엽니다."),
        ("เปลี่ยนรหัสผ่านอย่างไร", "ติดตั้งโปรแกรมอย่างไรก็ได้", "ผู้ใช้สามารถเปลี่ยนรหัสผ่านได้ที่หน้าบัญชี"),
        ("फाइल कैसे हटाएँ", "यह कैसे काम करता है।", "फ़ाइलों को हटाने के लिए rm चलाएँ।"),
        ("किताब", "कुतुब मीनार दिल्ली में है।", "किताबें यहाँ हैं।"),
        ("تثبيت حزمة", "الشبكة تعمل الآن.", "يبدأ التَّثْبِيت بالحزمة الأولى."),
    ],
)
def test_ranking(show, query, other, answer):
    assert best(show, [other, answer, other], query) == 1


@pytest.mark.parametrize("name", ["Agent", "http.Agent", "agent"])
def test_a_name_finds_its_entry_before_its_mentions(show, name):
    mentions = "".join(f"## `agent.call{n}()`\n\nAn Agent calls the http.Agent of agent {n}.\n\n" for n in range(9))
    page = f"{mentions}## Class: `http.Agent`\n\nAdded in: v1\n\nIt keeps sockets for reuse.\n"
    assert show(page, query=name, max_chars=70).content.endswith("It keeps sockets for reuse.")


def test_words_past_the_limit_of_the_index_are_still_found(show, monkeypatch):
    monkeypatch.setattr("reader._ranking.term_index._MOST_SPELLINGS", 5)
    assert best(show, [f"Request r{n}x took {n} ms." for n in range(20)], "R17X") == 17
