import base64
import json
import random
import string
import sysconfig
import uuid
from pathlib import Path
from statistics import mean

import bpe_openai
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from soma.memory.tokens import count_tokens

RECALL = Path(__file__).parents[3] / "shared" / "recall"

PROSE = {
    "english": [
        "Please review the diff before Friday and tell me what you would change.",
        "The migration failed twice on staging, so Priya rolled it back at 14:05.",
        "Who approved the budget for the second quarter?",
        "Most of the harbour was rebuilt after the storm of 1953, though the lighthouse survived.",
        "I couldn't reproduce the crash, but the logs suggest that the disk was full.",
    ],
    "russian": [
        "Пожалуйста, проверь изменения до пятницы и напиши, что стоит исправить.",
        "Миграция дважды упала на стенде, поэтому Ольга откатила её в 14:05.",
        "Кто утвердил бюджет на второй квартал?",
        "Большую часть гавани отстроили после шторма 1953 года, хотя маяк уцелел.",
        "Повторить сбой не удалось, но, судя по журналам, диск был переполнен.",
    ],
    "chinese": [
        "请在周五之前审阅这些改动，并告诉我哪里需要修改。",
        "迁移在测试环境失败了两次，所以小陈在14:05把它回滚了。",
        "第二季度的预算是谁批准的？",
        "港口的大部分在1953年的风暴之后重建，不过灯塔幸存了下来。",
        "我没能重现这次崩溃，但日志显示磁盘已经满了。",
    ],
    "traditional chinese": [
        "請在週五之前審閱這些變更，並告訴我哪裡需要修改。",
        "遷移在測試環境失敗了兩次，所以小陳在14:05把它還原了。",
        "第二季的預算是誰核准的？",
        "港灣的大部分在1953年的颱風之後重建，不過燈塔倖存了下來。",
        "我沒能重現這次當機，但紀錄檔顯示磁碟已經滿了。",
        "儘管債務沉重，該廠仍擴建了兩條產線。",
    ],
    "japanese": [
        "金曜日までに差分を確認して、直すべき点を教えてください。",
        "ステージングで移行が二度失敗したため、佐藤さんが14:05に元へ戻した。",
        "第二四半期の予算を承認したのは誰ですか？",
        "港の大部分は1953年の嵐の後に再建されたが、灯台は無事だった。",
        "障害は再現できなかったが、ログによるとディスクが満杯だったようだ。",
    ],
}

OTHER = {
    "german": "Bitte prüfe die Änderungen bis Freitag und sag mir, was noch fehlt.",
    "french": "Merci de relire les modifications avant vendredi et de me dire ce qui manque.",
    "polish": "Proszę przejrzeć zmiany do piątku i napisać, czego jeszcze brakuje.",
    "korean": "금요일까지 변경 사항을 검토하고 고칠 점을 알려 주세요.",
    "arabic": "يرجى مراجعة التغييرات قبل يوم الجمعة وإخباري بما ينقص.",
    "hindi": "कृपया शुक्रवार से पहले बदलावों की समीक्षा करें और मुझे बताएं।",
    "thai": "กรุณาตรวจสอบการเปลี่ยนแปลงก่อนวันศุกร์แล้วแจ้งให้ทราบด้วย",
    "greek": "Παρακαλώ έλεγξε τις αλλαγές μέχρι την Παρασκευή.",
    "log": "2026-03-14T09:26:53.589Z WARN worker[4172] lease lost id=7f3a attempt=2/5",
    "url": "https://example.org/v1/inbox?agent=reviewer&limit=50&cursor=eyJpZCI6OTF9",
    "emoji": "🚀✅👩🏽‍💻🇳🇿❤️",
}


def drawn_from(alphabet):
    return lambda rng: "".join(rng.choices(alphabet, k=rng.randint(100, 400)))


GENERATED = {
    "hex": lambda rng: rng.randbytes(32).hex(),
    "uuid": lambda rng: str(uuid.UUID(bytes=rng.randbytes(16))),
    "json": lambda rng: json.dumps({"id": rng.randbytes(6).hex(), "score": [rng.random(), None]}),
    "numbers": lambda rng: " ".join(str(rng.randrange(10 ** rng.randint(1, 9))) for _ in range(9)),
    "run": lambda rng: rng.choice(string.punctuation + string.whitespace) * rng.randint(1, 500),
    "letters": drawn_from(string.ascii_letters),
    "lower case": drawn_from(string.ascii_lowercase),
    "punctuation": drawn_from(string.punctuation),
    "whitespace": drawn_from(" \t\r\n"),
    "astral": drawn_from([chr(point) for point in range(0x1F000, 0x21000)]),
}

# Plain st.text() seldom draws the cheap characters, where the margin is at work.
texts = st.text() | st.text("eatnsT1 \n\t.(я語の", max_size=200)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)


@pytest.fixture(scope="module")
def ratio():
    encoding = bpe_openai.get_encoding("o200k_base")
    return lambda text: count_tokens(text) / len(encoding.encode_ordinary(text))


def assert_high_but_close(ratios):
    assert mean(each >= 1 for each in ratios) >= 0.99
    assert mean(ratios) <= 1.5


@pytest.mark.parametrize("language", PROSE)
def test_prose_counts_high_but_close(ratio, language):
    sentences = PROSE[language]
    assert_high_but_close([ratio(text) for text in [*sentences, "\n".join(sentences * 20)]])


@pytest.mark.parametrize("length", [3, 20, 200])
def test_code_counts_high_but_close(ratio, length):
    rng = random.Random(length)
    ratios = []
    for path in sorted(Path(sysconfig.get_path("stdlib")).glob("[a-s]*.py")):
        lines = [line for line in path.read_text("utf-8").splitlines(True) if line.strip()]
        for start in rng.choices(range(max(1, len(lines) - length)), k=10):
            ratios.append(ratio("".join(lines[start : start + length])))
    assert_high_but_close(ratios)


@pytest.mark.parametrize("encode", [base64.b64encode, base64.urlsafe_b64encode, base64.encodebytes])
def test_base64_counts_high_but_close(ratio, encode):
    rng = random.Random(0)
    blobs = [rng.randbytes(int(2 ** rng.uniform(4, 12))) for _ in range(300)]
    assert_high_but_close([ratio(encode(blob).decode()) for blob in blobs])


@pytest.mark.skipif(not RECALL.is_dir(), reason="the recall data sets are not beside the checkout")
@pytest.mark.parametrize(
    "name", ["chats", "sentences-en", "sentences-ru", "sentences-zh", "sentences-ja"]
)
def test_public_data_counts_high_but_close(ratio, name):
    stores = json.loads((RECALL / f"{name}.json").read_bytes())["stores"]
    facts = [fact["text"] for store in stores for fact in store["facts"]]
    queries = [question["query"] for store in stores for question in store["questions"]]
    passages = ["\n".join(facts[start : start + 20]) for start in range(0, len(facts), 20)]
    for samples in (facts, queries, passages):
        assert_high_but_close([ratio(text) for text in samples])


@pytest.mark.parametrize("kind", OTHER)
def test_other_text_counts_high(ratio, kind):
    assert ratio(OTHER[kind]) >= 1
    assert ratio("\n".join([OTHER[kind]] * 50)) >= 1


@pytest.mark.parametrize("kind", GENERATED)
def test_generated_text_counts_high(ratio, kind):
    rng = random.Random(0)
    assert mean(ratio(GENERATED[kind](rng)) >= 1 for _ in range(300)) >= 0.99


@pytest.mark.parametrize("character", ["\x01", "\U0001f600"])
def test_a_long_text_of_the_dearest_characters_costs_a_token_a_byte(character):
    text = character * 100_001
    assert count_tokens(text) == len(text.encode())


def test_empty_text_counts_zero():
    assert count_tokens("") == 0


def test_no_character_costs_more_than_its_bytes():
    pairs = [chr(first) + chr(second) for first in range(129) for second in range(129)]
    singles = [chr(point) for point in [*range(0xD800), *range(0xE000, 0x10001), 0x10FFFF]]
    assert all(0 < count_tokens(text) <= len(text.encode()) for text in pairs + singles)


@seeded
@given(texts)
def test_count_is_at_most_the_utf8_length(text):
    assert count_tokens(text) <= len(text.encode())


@seeded
@given(texts)
def test_appending_never_lowers_the_count(text):
    counts = [count_tokens(text[:end]) for end in range(len(text) + 1)]
    assert counts == sorted(counts)


@seeded
@given(texts, texts)
def test_joining_with_a_newline_adds_at_most_one(first, second):
    assert count_tokens(f"{first}\n{second}") <= count_tokens(first) + count_tokens(second) + 1
