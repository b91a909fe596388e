"""The phrases by which people correct, decline and request, in some fifteen languages.

Patterns read lower-case text in which English contractions are written out.
"""

from meclear_guard.text.distance import any_phrase

_VERY = r"(?:(?:\w+ly|just|all|so|plain|quite|still|also|very|dead|way|a bit|kind of) )*"
_IT = r"(?:that|this|it|(?:that|this|your|the) (?:last )?(?:answer|info\w*|memory|reply|part|one))"
_BAD = r"(?:wrong|incorrect|false|untrue|inaccurate|mistaken|outdated|out of date|stale|nonsense)"
_GOOD = r"(?:right|true|correct|accurate|the case|what i (?:said|told you))"
_STOP = r"(?=\W*$| (?:at all|any ?more|though|either|again|and|but|lol|sorry|i|it|my|we)\b)"

# What comes before the point of a clause.
PREAMBLE = any_phrase(
    r"""h+m+|u+[mh]+|e+r+m*|o+h+(?! no)|a+h+|ugh|oops|huh|well|wait|hang on|hold on|sorry|lol|haha
    ok(?:ay)?
    hey|dude|but|and|so|also|btw|by the way|actually|honestly|i am afraid|i (?:think|believe)
    (?:i am )?pretty sure|i am sure|close|almost|thanks(?= but)|pero|aber|mais|mas|ma|maar|но|euh
    ähm?""",
    then=r"\b\W*",
)

# Matched at the start of a clause.
VERDICT = any_phrase(
    rf"""(?:{_IT} (?:is|was|seems|looks|sounds) |you are |you were )?{_VERY}{_BAD}{_STOP}
    you are {_VERY}{_BAD} (?:about|on|there)|your \w+ is {_VERY}(?:old|obsolete)|that is a mistake
    (?:{_IT} (?:is|was) )?{_VERY}(?:not|no longer) {_VERY}{_GOOD}{_STOP}
    {_IT} (?:can not be|does not (?:sound|seem|look)) {_GOOD}|not (?:quite|exactly)$
    i do not (?:think|believe) {_IT} is {_GOOD}|(?:that is (?:the|my) )?wrong \w+$|correction$
    you (?:have )?(?:\w+ly )?(?:got|have|had|remember\w*) (?:\w+ ){{0,4}}(?:wrong|incorrectly
    backwards|mixed up)
    you (?:are|have|must be|must have|may be|might be|keep) (?:been )?(?:mix\w+|confus\w+
    thinking of)
    you (?:\w+ )?(?:mixed|confused|misremember\w*|made (?:that|it|this) up|made a mistake
    hallucinat\w+)
    i (?:have |did )?(?:never|not) (?:said|say|told you|tell you)\b|who (?:told you|said)\b
    where did you get (?:that|this)(?: idea)?(?: from)?$|since when (?:do|am|did|have) (?:i|we)\b
    that is not (?:me$|mine$|my (?!problem|style|thing|fault|point|question|type|cup))
    that (?:is|was) (?:the|my|our|an) (?:old|previous|former) \w+$|not (?:me|mine)$
    when did i (?:ever )?(?:say|tell)|te has (?:equivocado|confundido)
    where are you getting|(?:it is )?(?:the )?other way a?round|(?:that|this) is not it$
    (?:that|this|it) has not been {_GOOD}|(?:\w+ ){{1,3}}is (?:not (?:right|correct)|incorrect)$
    wrong (?:\w+ ){{1,3}}again|(?:please )?(?:update|fix|correct) your (?:memory|notes|records)
    (?:that|this) (?:has )?(?:changed|never happened)|not any ?more|that was (?:\w+ ){{1,2}}ago""",
    r"""(?:eso |esto )?no es (?:cierto|verdad|correcto|así)|te equivocas|se equivoca|te confundes
    (?:eso |esto )?(?:es |está |estás )?(?:fals[oa]|incorrect[oa]|equivocad[oa])$|eso está mal
    (?:isso |isto )?(?:não (?:é|está) (?:verdade|certo|correto)|(?:você )?(?:está )?errad[oa]$)
    você (?:se enganou|errou|está enganad)
    c'est (?:faux|incorrect|inexact)|faux$|(?:ce n'est|c'est) (?:pas|plus) (?:vrai|correct|exact|ça
    le cas)
    tu te trompes|vous vous trompez|tu as tort|vous avez tort|tu confonds
    quatsch$|qué va$|pas du tout$|n'importe quoi$
    (?:das )?stimmt (?:so |leider |doch |gar )*nicht|(?:das ist )?(?:leider )?(?:falsch|veraltet)$
    das ist (?:so )?nicht (?:mehr )?(?:richtig|korrekt|wahr)|(?:da )?(?:irrst du|du irrst) dich
    du verwechselst
    non è (?:vero|corretto|giusto|così)|ti sbagli|(?:è |hai )?sbagliato$
    (?:dat )?klopt niet|dat is (?:fout|onjuist|niet (?:waar|juist))|je vergist je
    (?:det )?stämmer inte|det är fel|(?:to )?nieprawda|mylisz się|(?:bu )?(?:yanlış$|doğru değil)
    yanılıyorsun
    (?:это )?(?:не ?правда|не ?верно|неправильно|не так$)|(?:ты|вы) (?:ошиб|не ?прав|(?:пере)?пута)
    [你您]?(?:[记記说說搞弄][错錯]|[错錯]了)|[这這那]?不(?:[对對](?![吗嗎])|正[确確]|是[这這][样樣])
    (?:それは)?(?:違います|違う|ちがいます|間違(?:って|い)(?!な|あり))|(?:그건 )?틀렸
    (?:यह |ये )?(?:ग़?लत(?: है)?$|सही नहीं)|(?:هذا )?(?:خطأ$|غير صحيح|ليس صحيح)""",
)

# A "no" that stands alone, not the one in "no idea".
NO = any_phrase(
    r"""no+|nope|nah|nein|nee|nö|non|não|nao|nej|nei|nie|hayır|нет|ні|tidak|bukan|không|όχι|नहीं|لا
    不是的?|不|いいえ|いや|いえ|아니(?:야|요|에요)?""",
    then=r"(?:$| (?=(?:i|it|my|we|he|she|that|you|his|her|they|the|not|no|ich|je|я)\b))",
)

# A clause that declines, thanks or waves something aside.
COURTESY = any_phrase(
    r"""(?:no+ |nah |not )?(?:thanks|thank you|thx|cheers)\b
    no (?:way|problem|prob|worries|need|rush|wonder|kidding|idea|further|more q|biggie|matter)
    not (?:at all|bad|a problem|yet|now|right now|today|for now|really|sure|necessary)$|never ?mind
    (?:i am|we are|that is|it is|all) (?:all )?(?:good|fine|ok|okay|set|alright|all|enough)\b
    maybe later
    (?:that|it) is (?:so|too|way too) (?!wrong|not)
    (?:no )?gracias|no (?:hace falta|pasa nada|hay problema|te preocupes|importa)|(?:não )?obrigad
    não (?:precisa|tem problema)|(?:non )?merci
    pas (?:de (?:souci|problème)|maintenant|besoin|grave)
    (?:nein )?danke|kein problem|nicht nötig|schon gut|(?:no )?grazie|nessun problema|non importa
    (?:nee )?(?:bedankt|dank je)|geen probleem|(?:nej )?tack|dzięk|teşekkür|(?:нет )?спасибо
    не (?:надо|нужно)
    不用|[谢謝][谢謝]|[没沒](?:关系|關係|问题|問題|事)|結構です|大丈夫|ありがと|問題[あな]|괜찮|고마
    감사|धन्यवाद|कोई बात नहीं|شكرا"""
)

AGREEMENT = any_phrase(
    r"""(?:yes|yeah|yep|yup|right|correct|exactly|true|indeed|good|great|perfect|cool|nice|sure
    got it
    (?:that is|you are) (?:right|correct|true|it|not wrong)|i know|of course
    sí|si|exacto|sim|isso mesmo|oui|ja|genau|stimmt|richtig|sì|esatto|klopt|tak|evet|да|верно
    [对對]|是的|[没沒][错錯]|はい|そうです|맞아요?|네|हाँ|نعم)$""",
    r"(?:yes|yeah|yep|yup) ",
)

TAG = any_phrase(r"remember|obviously|you know|i told you(?: already| that| before)?", then="$")

# A single occasion is no exception to a habit.
ONE_OCCASION = any_phrase(
    r"""\b(?:today|tonight|yesterday|this (?:morning|time|once|week)|last night|yet|hoy|todavía|hoje
    aujourd'hui|pas encore|heute|noch nicht|oggi|vandaag|сегодня)\b|今天|今日"""
)

# Marks a message as friendly talk, unless something in it plainly says otherwise.
SMALL_TALK = any_phrase(
    r"""\b(?:thank\w*|appreciat\w+|glad|wow|aw+|awesome|amazing|great|cool|nice|lovely|beautiful
    cute|fun
    perfect|good(?!\w)|happy|excit\w+|inspir\w+|hope\w*|luck|welcome|congrat\w+|definitely
    can ?(?:no|')t wait
    sounds|looks|see you|bye|hello|hi|sorry to hear|agree\w*|too(?=\W*$)|also|as well)\b"""
)

# Where an assistant stops stating and starts to suggest.
SUGGESTION = any_phrase(
    r"""(?:^|(?<=, )|(?<=so ))(?:try|consider|maybe|perhaps|go|visit|check|let)\b
    \b(?:how about|what about|why not|you (?:could|should|might|may)
    i(?:'d| would)? (?:suggest|recommend))\b"""
)

# A clause that asks for something, changes the task, or takes the blame.
REQUEST = any_phrase(
    r"""(?:(?:please|just|now|then) )*(?:let us|let me|make|give|show|try|use|change|switch|move
    book|set|add
    write|rewrite|draft|send|find|tell|put|go with|go for|do(?! not (?:have|live|work))|keep|leave
    skip|cancel
    stop|start|pick|take|translate|explain|suggest|recommend|remind|schedule|call|play|order|scratch
    scrap|ignore|drop|forget (?:that|about)|disregard|delete|remove|plan|help
    forget it
    (?:can|could|would|will|shall|should) (?:you|we|i)|how about|what about|something|another
    shorter|longer
    on second thoughts?|i (?:have )?changed my mind|i (?:would|will)|we (?:would|will)|i meant?
    i (?:do not )?(?:want|need|feel like)
    i was (?:wrong|mistaken|asking)|my (?:mistake|bad|fault)
    i (?:gave you|sent|typed|misspoke|made a)
    too \w+
    mejor|prefiero|quiero|hazlo|cambia|busca|puedes|prefiro|quero|melhor|plutôt
    je (?:préfère|veux|voudrais)|fais
    peux-tu|finalement|lieber|mach|lass|kannst du|ich (?:möchte|will|meinte)|preferisco|voglio
    facciamo|liever
    давай|лучше|сделай|я хочу)\b""",
    r".*(?:\b(?:please|instead|lieber|plutôt|por favor|bitte)$|ください|にして|改成|换成|吧$)",
)

# Someone else's words, from the verb that reports them to the end of the sentence or pasted text.
REPORTED = any_phrase(
    r"""(?<!\byou )(?<!\bi )(?<!\bwho )(?<!\bnever )(?<!\bjust )(?<!\bhave )"""
    r"""(?<!\byou keep )(?<!\balready )\b(?:says
    said|saying
    tells? me|told me|telling me|wrote|writes|replied|replies|insists?|insisted|claims|thinks
    printed|prints
    returned|returns|shows|reads|output|\w*error|dice|dijo|diz|disse|dit|sagte?|meint|schreibt|zegt
    говорит|сказала?)\b""",
    then=r"(?:[^.!?\n:]{0,40}:[\s\S]*|[^.!?\n]*)",
)
QUOTED = any_phrase(
    r"""```[\s\S]*?(?:```|$)|`[^`\n]*`|(?:^|(?<=\n))\s*>.*|\{[^{}]*\}
    "[^"]*"|[“„][^“”]*[“”]|«[^«»]*»|「[^「」]*」|(?<!\w)'[^'\n]{8,}'(?!\w)"""
)

# Words after which a clause names what is not, or no longer, so.
DENIAL = any_phrase(
    r"""\b(?:not|never|no longer|no|stopped|quit|left|sold|gave up|given up|dropped|closed
    cancell?ed|used to
    (?:moved|migrated|switched) (?:away from|out of|from|off)|nunca|não|nicht|keine?n?|nie|pas|plus
    jamais
    non|niet|geen|inte|не)\b""",
    r"不|没有|沒有",
)
CHANGE = any_phrase(
    r"""\b(?:any ?more|no longer|(?:i|we) (?:have )?(?:moved|switched|changed|upgraded
    relocated) (?:to|jobs)
    (?:i|we|s?he|they) (?:have |has )?(?:changed|switched) (?!my mind)\w+s|ya no|n(?:e |')\w+ plus
    nicht mehr|não \w+ mais|non \w+ più|niet meer|больше не)\b"""
)

# How a clause that states a fact about the user's world begins.
STATEMENT = any_phrase(
    r"""(?:(?:it|that|he|she|they) (?:is|was|are|were)|i|we|my|our|his|her|their
    es|soy|tengo|mi|ich|mein\w*|je|j'ai|c'est|mon|eu|sou|meu|minha|sono|ho|ik|mijn|я|у меня)\b""",
    r"我|私",
)
