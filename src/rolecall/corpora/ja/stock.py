"""The endings and stock words that variations add to the thesaurus's examples."""

import random

VERB_ENDINGS = (
    "{past} {past} {past} {past} {past} {past} {plain} {polite}ました {polite}ました {polite}ました {polite}ます "
    "{polite}ます {polite}ません {polite}ませんでした {negative}ない {negative}なかった {te}いる {te}います "
    "{te}いた {te}いました {te}いない {te}る {te}しまった {te}くれた {te}みた {te}きた {te}おきます {polite}たい "
    "{polite}たいです {plain}だろう {plain}でしょう {past}んです {past}らしい {past}そうだ "
    "{negative}なければならない {plain}かもしれない {plain}べきだ {te}あげます {te}あげた"
).split()
REQUESTS = (
    "{te}ください {te}ください {te}下さい {polite}ましょう {polite}なさい {negative}ないでください {te}くれませんか"
).split()
ADJECTIVE_ENDINGS = (
    "{plain} {plain} {past} {polite}です {polite}です {negative}ない {negative}ありません {polite}でしょう"
).split()
CLOSINGS = [*"。" * 16, "", "", "よ。", "ね。", "！", "？", "か。", "か？"]
SAME_SUBJECT = (
    "{te}、 {te}、 {te}、 {te} {te} {polite}、 {te}から {polite}ながら {past}が、 {past}ので、 {plain}と、 {past}けど、"
).split()
OTHER_SUBJECT = "{past}ので、 {past}ので {past}が、 {past}ら、 {past}から、 {plain}と、 {te}、 {past}のに、".split()
RELATIVE = "{past} {past} {past} {past} {plain} {te}いる {te}いた {te}くれた".split()

PEOPLE = (
    "私 私 私 僕 あなた 君 私たち 彼ら みんな 父 母 兄 姉 弟 妹 祖父 祖母 息子 娘 友達 子供たち 太郎 花子 健 トム "
    "メアリー ジョン"
).split()
SURNAMES = "田中 鈴木 佐藤 山田 高橋 伊藤 中村 小林".split()
_BARE_TIMES = (
    "今日 昨日 明日 今朝 昨夜 今夜 今晩 先週 来週 今週 先月 来月 去年 昨年 今年 来年 毎日 毎朝 毎晩 毎週 毎年 "
    "先日 今 さっき きのう 一昨日 最近 昔 その日 翌日 昨日の夜 明日の朝 今日の午後"
).split()
_TIMES = (
    "朝 夜 夕方 昼 夜中 午後 週末 春 夏 秋 冬 夏休み 正月 誕生日 "
    "昼休み {n}時 {n}時 {n}時半 午後{n}時 朝{n}時 {n}月 {n}月{day}日 {year}年 {n}日前 {n}年前 {n}時ごろ"
).split()
ADVERBS = (
    "もう まだ よく また すぐに いつも とても 少し やっと ついに たぶん きっと ちょっと ゆっくり 突然 初めて "
    "本当に しかし、 そして でも、"
).split()
DETERMINERS = "この その あの".split()
CAUSES = "雨 大雨 雪 強風 台風 地震 火事 洪水 事故 故障 停電 工事 渋滞 戦争 不況 病気 けが 熱 疲れ 不注意".split()
_WEEKDAYS = [f"{day}曜日" for day in "月火水木金土日"]
_NUMERALS = "一 二 三 四 五 六 七 八 九 十 十一 十二".split()
#: What can come before a time, and make one phrase with it.
_NARROWED = [
    ("今朝 毎朝 今夜 今晩 毎晩 昨夜 毎日 明日 今日 昨日 明日の 昨日の 朝の 午前".split(), ["{n}時", "{n}時半"]),
    ("毎週 来週 先週 来週の 先週の 今度の".split(), _WEEKDAYS),
    ("毎年 去年 来年 去年の 今年の 来年の".split(), ["{n}月", "春", "夏", "秋", "冬"]),
]


def time_phrase(rng: random.Random) -> tuple[str, str]:
    """A noun, and its particle."""
    if rng.random() < 0.5:
        return rng.choice(_BARE_TIMES), "は" if rng.random() < 0.15 else ""
    pattern = "".join(map(rng.choice, rng.choice(_NARROWED))) if rng.random() < 0.4 else rng.choice(_TIMES + _WEEKDAYS)
    number = rng.choice([rng.randint(1, 12), rng.choice(_NUMERALS)])
    return pattern.format(n=number, day=rng.randint(1, 28), year=rng.randint(1950, 2030)), "に"
