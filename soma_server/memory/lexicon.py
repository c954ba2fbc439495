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
# These exclude any that is also an English word, since all the lists apply to every question.
_OTHER_EUROPEAN = """
der das den dem ein eine einen einer und oder ist sind wird wurde von zu im mit für auf nicht
wer wie wo wann warum welche welcher welches
le la les un une du des et ou est sont dans sur avec qui que quoi quel quelle quand où pourquoi
el los las una del es en por para qué quién cuál cuándo dónde cómo cuántos de
il gli della che di è não uma quem qual quando onde
"""
STOP_WORDS = (_ENGLISH + _RUSSIAN + _OTHER_EUROPEAN).split()

# Chinese and Japanese have no spaces, so their question words are cut out of the running text.
_UNSPACED_QUESTIONS = """
为什么 什么时候 什么 怎么样 怎么 怎样 如何 多少 哪里 哪些 哪个 哪一 哪 谁 吗 呢
為什麼 什麼 怎麼 哪裡 哪個 誰 嗎
ですか ますか でしょうか どのような どのように どんな どこ どれ どの いつ いくつ なぜ だれ なに 何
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
