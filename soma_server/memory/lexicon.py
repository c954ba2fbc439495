"""Word lists for text analysis: stop words, question words, irregular forms and words of time."""

_ENGLISH = """
a an the this that these those some any each every all both either neither other another such
i me my mine myself we us our ours you your yours he him his himself she her hers herself
it its itself they them their theirs themselves
what which who whom whose when where why how
am is are was were be been being do does did doing done have has had having
can could shall should will would might must
and or but nor if then than so as because while whether
of to in on at by for from with about into onto over under between through during
up out off there here not no also too very just many much
say said mention mentioned happen happened
"""
_RUSSIAN = """
я мы ты вы он она оно они меня нас вас его ее их ему ей им ним ней них себя свой свою свои своей
этот эта это эти этого этой этом этих тот та то те того той том
кто кого кому кем что чего чему чем где куда откуда когда почему зачем как сколько чей
какой какая какое какие какого каком какому какую каких каким какими каков какова каково каковы
который которая которое которые которого которой которых
был была было были быть есть будет является
и а но или если чтобы ли же бы не ни также
в во на с со к ко у о об от до из за по под над при про для без через между
"""
STOP_WORDS = (_ENGLISH + _RUSSIAN).split()

# What the library of filler words lacks: some languages, and the question words of others.
COMMON_WORDS = {
    "en": _ENGLISH,
    "ru": _RUSSIAN,
    "ar": "ما ماذا من متى أين كيف كم لماذا هل أي",
    "hi": "क्या कब कहाँ कहां क्यों कैसे कितने कितनी किसने किसका किसके किसकी किन सा सी",
    "tr": "kaç nedir kimdir nelerdir hangisidir kaçtır midir mi",
    "uk": "хто що де коли чому скільки який яка яке які у в на і не",
    "sr": "је су се да у на и од за са који која које шта ко где када зашто како колико",
    "ne": "छ छन् हो र मा को ले लाई पनि थियो भएको गर्न यो त्यो के कहाँ कहिले किन कति कसरी",
    "ta": "ஒரு மற்றும் இந்த அந்த இது அது என்ன எது எந்த யார் எங்கே எப்போது ஏன் எப்படி எத்தனை",
    "yi": "דער די דאס דאָס און איז אין פון פֿון מיט ניט נישט ווער וואס וואָס ווען וווּ ווי",
}

# These say what sort of answer is wanted, which the answer itself seldom does.
FRAME_WORDS = "name kind type sort day date time location place"

# These scripts have no spaces, so their question words are cut out of the running text.
_UNSPACED_QUESTIONS = """
为什么 什么时候 什么 怎么样 怎么 怎样 如何 多少 哪里 哪些 哪个 哪一 哪 谁 吗 呢
為什麼 什麼 怎麼 哪裡 哪個 誰 嗎
ですか ますか でしょうか どのような どのように どんな どこ どれ どの いつ いくつ なぜ だれ なに 何
อะไร เมื่อไหร่ เมื่อไร เมื่อใด ที่ไหน ใคร ทำไม อย่างไร เท่าไหร่ เท่าไร เท่าใด กี่ ไหม
"""
UNSPACED_QUESTION_WORDS = _UNSPACED_QUESTIONS.split()

# Forms that are also common words of their own (left, saw, rose, bit, lay) are not listed.
_IRREGULAR = """
become became; begin began begun; break broke broken; bring brought; build built; buy bought;
catch caught; choose chose chosen; come came; deal dealt; dig dug; draw drew drawn;
drink drank drunk; drive drove driven; eat ate eaten; fall fell fallen; feed fed; feel felt;
fight fought; find found; fly flew flown; forget forgot forgotten; freeze froze frozen;
get got gotten; give gave given; go went gone goes; grow grew grown; hang hung; hear heard;
hide hid hidden; hold held; keep kept; know knew known; lead led; learn learnt; lend lent;
lose lost; make made; mean meant; meet met; pay paid; ride rode ridden; run ran; say said;
see seen; seek sought; sell sold; send sent; shoot shot; show shown; sing sang sung; sit sat;
sleep slept; speak spoke spoken; spend spent; stand stood; steal stole stolen; strike struck;
swim swam swum; take took taken; teach taught; tell told; think thought; throw threw thrown;
understand understood; wake woke woken; wear wore worn; win won; write wrote written;
child children; foot feet; man men; mouse mice; tooth teeth; wife wives; woman women
"""
BASE_FORMS = {
    form: base for base, *forms in map(str.split, _IRREGULAR.split(";")) for form in forms
}

# A fact with one of these words says when something happened.
TIME_WORDS = """
yesterday today tonight tomorrow ago last next recently week weekend month year
monday tuesday wednesday thursday friday saturday sunday
вчера сегодня завтра назад недавно неделя месяц год 昨日 今日 明日 昨天 今天 明天
"""
ASKS_WHEN = r"\b(?:when|how long|(?:what|which) (?:day|date|month|year)|когда)\b|什么时候|何时|いつ"

# A question with a word that starts like one of these is likely to be answered by a number.
_ASKS_NUMBER = """
when; how many; how much; how long; how old; what year; what percent; wann; wie viel; wieviel;
wie lang; wie alt; welchem jahr; cuándo; cuánt; qué año; quand; combien; quelle année; quando;
quanto; quanti ; quanta; quante; che anno; que ano; wanneer; hoeveel; welk jaar; hur många;
hvor mange; hvornår; kiedy; ile ;
kolik; kdy ; când; câț; câte; ce an ; mikor; hány; milloin; kuinka mon; kapan; berapa; kaç;
ne zaman; hangi yıl; bao nhiêu; khi nào; năm nào; πότε; πόσ; когда; сколько; каком году; коли ;
скільки; متى; كم ; أي عام; أي سنة; چند; מתי; כמה; कब ; कितन; किस वर्ष; किस साल; 언제; 몇; 얼마
"""
_ASKS_NUMBER_UNSPACED = (
    "多少|何时|什么时候|哪一?年|几|幾|いつ|何[年人月]|いく[つら]|เมื่อ(?:ไ|ใด)|กี่|ปีใด|ปีไหน"
)
ASKS_NUMBER = (
    rf"(?<!\w)(?:{'|'.join(start.lstrip() for start in _ASKS_NUMBER.rstrip().split(';'))})"
    rf"|{_ASKS_NUMBER_UNSPACED}"
)
