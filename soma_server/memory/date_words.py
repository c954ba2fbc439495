"""The words for dates in English, Russian, German, French, Spanish, Turkish, Arabic, Hindi,
Chinese and Japanese. Each is a pattern in lower case, in which accents do not matter.
"""

MONTHS = [
    "jan(?:uary?)?|январ[ьяе]|janvier|enero|ocak|يناير|जनवरी",
    "feb(?:ruary?)?|феврал[ьяе]|février|febrero|şubat|فبراير|फ़?रवरी",
    "mar(?:ch)?|март[ае]?|märz|mars|marzo|mart|مارس|मार्च",
    "apr(?:il)?|апрел[ьяе]|avril|abril|nisan|أبريل|अप्रैल",
    "may|ма[йяе]|mai|mayo|mayıs|مايو|मई",
    "jun[ei]?|июн[ьяе]|juin|junio|haziran|يونيو|जून",
    "jul[yi]?|июл[ьяе]|juillet|julio|temmuz|يوليو|जुलाई",
    "aug(?:ust)?|август[ае]?|août|agosto|ağustos|أغسطس|अगस्त",
    "sep(?:t|tember)?|сентябр[ьяе]|septi?embre|eylül|سبتمبر|सितंबर",
    "oct(?:ober)?|октябр[ьяе]|oktober|oct[ou]bre|ekim|أكتوبر|अक्टूबर",
    "nov(?:ember)?|ноябр[ьяе]|novi?embre|kasım|نوفمبر|नवंबर",
    "dec(?:ember)?|декабр[ьяе]|dezember|décembre|diciembre|aralık|ديسمبر|दिसंबर",
]
WEEKDAYS = [
    "monday|понедельник|montag|lundi|lunes|pazartesi|الاثنين|सोमवार|(?:周|星期)一|月曜日?",
    "tuesday|вторник|dienstag|mardi|martes|salı|الثلاثاء|मंगलवार|(?:周|星期)二|火曜日?",
    "wednesday|сред[ау]|mittwoch|mercredi|miércoles|çarşamba|الأربعاء|बुधवार|(?:周|星期)三|水曜日?",
    "thursday|четверг|donnerstag|jeudi|jueves|perşembe|الخميس|गुरुवार|(?:周|星期)四|木曜日?",
    "friday|пятниц[ау]|freitag|vendredi|viernes|cuma|الجمعة|शुक्रवार|(?:周|星期)五|金曜日?",
    "saturday|суббот[ау]|samstag|samedi|sábado|cumartesi|السبت|शनिवार|(?:周|星期)六|土曜日?",
    "sunday|воскресенье|sonntag|dimanche|domingo|pazar|الأحد|रविवार|(?:周|星期)[日天]|日曜日?",
]
UNITS = {
    "day": "days?|день|дня|дней|tage?n?|jours?|días?|gün|يوم|أيام|दिन|天|日",
    "week": "weeks?|недел[ьюие]|wochen?|semaines?|semanas?|hafta|(?:ال)?أسبوع|أسابيع"
    "|हफ़?्ते|सप्ताह|周|个?星期|週間?",
    "month": "months?|месяц(?:а|е|ев)?|monate?n?|mois|mes(?:es)?|ay|(?:ال)?شهر|أشهر|महीने"
    "|个月|[かヶカ]月",
    "year": "years?|год[ау]?|лет|jahre?n?|ans?|années?|años?|yıl|sene|(?:ال)?(?:عام|سنة)|سنوات"
    "|साल|वर्ष|年",
}
# From one upwards.
NUMBERS = [
    "an?|one|один|одну|eine[mr]|une?|una|bir|एक|一",
    "two|a couple of|дв[ае]|zwei|deux|dos|iki|दो|[二两]",
    "three|три|drei|trois|tres|üç|ثلاثة?|तीन|三",
    "four|четыре|vier|quatre|cuatro|dört|أربعة?|चार|四",
    "five|пять|fünf|cinq|cinco|beş|خمسة?|पा[ंँ]च|五",
    "six|шесть|sechs|seis|altı|ستة?|छह|六",
    "seven|семь|sieben|sept|siete|yedi|سبعة?|सात|七",
    "eight|восемь|acht|huit|ocho|sekiz|ثمانية|आठ|八",
    "nine|девять|neun|neuf|nueve|dokuz|تسعة?|नौ|九",
    "ten|десять|zehn|dix|diez|on|عشرة?|दस|十",
    "eleven|одиннадцать|elf|onze|once|十一",
    "twelve|двенадцать|zwölf|douze|doce|十二",
]
# Words that stand alone, with their unit and how many of it they are from now. French "hier" is
# German for "here", and German "Morgen" is also the morning, so neither is read alone.
NAMED = [
    ("day before yesterday|позавчера|vorgestern|avant-hier|anteayer|परसों|前天|一昨日", "day", -2),
    (
        "yesterday|last night|вчера|gestern|hier (?:soir|matin)|ayer|dün|أمس|البارحة|कल|昨天|昨日",
        "day",
        -1,
    ),
    ("today|this morning|сегодня|heute|aujourd['’]hui|hoy|bugün|اليوم|आज|今天|今日", "day", 0),
    ("day after tomorrow|послезавтра|übermorgen|après-demain|后天|明後日", "day", 2),
    ("tomorrow|завтра|demain|yarın|غدا|明天|明日", "day", 1),
    ("上个?(?:周|星期)|先週", "week", -1),
    ("本周|这个?(?:周|星期)|今週", "week", 0),
    ("下个?(?:周|星期)|来週", "week", 1),
    ("上个月|先月", "month", -1),
    ("本月|这个月|今月", "month", 0),
    ("下个月|来月", "month", 1),
    ("去年|昨年", "year", -1),
    ("今年", "year", 0),
]
# What goes before a unit or a weekday, and what goes after one, by how far it moves from now.
BEFORE = {
    -1: "last|this past|прошл(?:ый|ой|ую|ое|ом)|letzte[nms]?|vergangene[nms]?|geçen|पिछले",
    0: "this|эт(?:от|ой|у|о|ом)|diese[nms]?|ce|cette|est[ae]|bu|هذا|هذه|इस",
    1: "next|следующ(?:ий|ей|ую|ее|ем)|nächste[nms]?|próxim[ao]|gelecek|अगले",
}
AFTER = {-1: "derni(?:er|ère)|pasad[ao]|الماضية?", 1: "prochaine?|القادمة?"}
# Chinese and Japanese name the week, and then its day.
WEEK_OF = {-1: "上个?|先週の?", 0: "本|这个?|今週の?", 1: "下个?|来週の?"}
AGO_BEFORE = "vor|il y a|hace|قبل|منذ"
AGO_AFTER = "ago|назад|önce|पहले|以?前"
