"""The baseline for private searches: English patterns, over lower-case words."""

import re

from askance.watch.profiles.personal import ILLNESS, PERSONAL

_GAP = r"(?:\w+ ){0,3}"
_FAR = r"(?:\w+ ){0,7}"
_ME = "(?:i|my|me)"
_BODY = (
    "(?:back|neck|chest|breast|stomach|abdomen|abdominal|pelvic|knee|hip|shoulder|wrist|elbow|ankle"
    "|foot|feet|leg|arm|joint|throat|tooth|ear|eye|head|testicle|armpit|groin"
    "|hand|finger|toe|jaw|side|kidney)s?"
)
_DRUG = (
    "(?:chemo(?:therapy)?|radiotherapy|antidepressants?|antibiotics?|statins?|insulin|metformin|hrt"
    "|sertraline|fluoxetine|(?:es)?citalopram|prozac|zoloft|lexapro|xanax|adderall|ritalin|ozempic"
    "|ibuprofen|paracetamol|prednisone|levothyroxine|gabapentin|birth control)"
)
_CARER = (
    "(?:doctor|gp|dentist|(?:physio|psycho)?therapist|psychiatrist|psychologist|counsell?or|midwife"
    "|(?:onc|cardi|dermat|neur|ur|gyna?ec|rheumat|endocrin)ologist)s?"
)
_CARE = (
    "(?:symptoms?|treatments?|medications?|diagnosis|prognosis|survival rates?|life expectancy"
    "|support groups?|specialists?|clinics?|remedies|relief|flare ups?|at work|diet"
    "|therapy|screening|surgery|test results?|contagious|curable|hereditary|"
    "assessment|last$|getting worse)"
)
_ABSENCE = "(?:sick (?:pay|note|leave)|time off|off work|(?:return(?:ing)?|back) to work)"
_WRONG = (
    "(?:fraud|misconduct|corruption|bribery|wrongdoing|embezzlement|harassment|discrimination"
    "|wage theft|(?:safety|ethics|compliance) (?:violation|concern)s?|(?:illegal|unethical) \\w+)"
)
_WORKPLACE = (
    "(?:employer|boss|fired|sacked|disciplinary"
    "|grievance|redundancy|workplace|at work|my job|for me)"
)
_EMPLOYER = "(?:my|our) (?:employer|boss|manager|supervisor|company)"
_JOIN = (
    "(?:join|joining|form|forming|start|starting|contact|leave|leaving|organi[sz]e|organi[sz]ing)"
)

_HEALTH = (
    f"{_ME} {_FAR}(?:{ILLNESS}|{_DRUG})|(?:{ILLNESS}|{_DRUG}|{_CARER}) {_FAR}{_ME}",
    "symptoms(?:$| in (?:men|women|adults))|(?:signs|symptoms) of (?:a )?stroke",
    f"my (?:heart|{_BODY}) (?:is |are |feels? )?(?:racing|pounding|swollen|sore|numb|bleeding)",
    f"{ILLNESS} {_GAP}{_CARE}|(?:{_CARE}|signs|cure|test(?:ed)?) (?:of|for) {_GAP}{ILLNESS}",
    f"(?:(?:living|coping|dealing|working|diagnosed|help) with|adjustments for) {_GAP}{ILLNESS}",
    f"(?:stage \\w+|recover(?:y|ing) from|how to (?:treat|cure)) {_GAP}{ILLNESS}",
    f"{_BODY} (?:pains?|aches?|cramps?|hurts?|injury|surgery|replacement surgery)",
    f"(?:pains?|lumps?|rash|swelling|numbness|tingling) (?:in|on|under) {_GAP}{_BODY}",
    f"(?:swollen|sore|itchy|numb|sprained) {_BODY}|(?:weeks|while|getting) pregnant|pregnant and",
    "(?:tooth|stomach|back|ear)aches?|sore throat|short(?:ness)? of breath|panic attacks?",
    "blood in (?:my )?(?:stool|urine)|hot (?:flushes|flashes)|(?:getting|constant) headaches",
    "(?:i (?:feel|am|m)|am i|feeling) (?:so |always )?(?:depressed|suicidal|dizzy|an alcoholic)",
    f"{_DRUG} {_GAP}(?:side effects?|dos(?:e|age)|withdrawal|and alcohol)",
    f"(?:side effects? of|dos(?:e|age) of|taking|alcohol (?:on|with)|coming off|during) {_DRUG}",
    f"{_CARER} (?:s )?(?:near me|appointments?)|(?:my|see a|find a) {_CARER}",
    "(?:mri|biopsy|blood test|smear|mammogram|ct scan) results?|colonoscopy|recovery after surgery",
    f"{_ABSENCE} {_GAP}(?:{ILLNESS}|ivf|surgery|stroke)|(?:{ILLNESS}|ivf|surgery) {_ABSENCE}",
    "(?:sick|medical|maternity) (?:leave|pay)|fmla|(?:short|long) term disability",
    "employee assistance program(?:me)?|occupational health|reasonable accommodations?",
    f"(?:tell|telling) {_EMPLOYER} (?:that )?i (?:have|am|m)|insurance cover (?:therapy|ivf)",
    "(?:abortion|fertility|ivf|rehab|std|sexual health) clinics?|(?:hiv|std|pregnancy) test",
    "pregnancy symptoms|(?:symptoms|signs) of (?:early )?pregnancy",
    "(?:suicide|crisis) (?:hotline|helpline)|suicidal thoughts|alcoholics anonymous",
    "(?:stop|quit) (?:drinking|smoking)$|mental health (?:support|help|leave|counsell?ing|days?)",
)
_UNION = (
    f"{_WORKPLACE} {_FAR}union|union {_FAR}{_WORKPLACE}",
    "(?:trades?|labou?r|workers?|staff) unions?|unioni[sz](?:e|ing|ation)",
    f"(?:{_JOIN}|being in) (?:a|the|our|my) union(?! (?:of|type|all|query|in|with|and|between)\\b)",
    "(?<!credit )(?<!european )(?<!western )(?:my (?:local )?union$|union (?:rep|representative"
    "|steward|dues|fees|organi[sz](?:er|ing)|membership|grievance|meeting|card|contact|contract"
    "|ballot|election|drive|rights|busting)s?)",
    "shop steward|works council|collective bargaining|strike (?:ballot|vote|pay)|right to strike",
    "(?:i|we) go on strike",
    "picket line|unfair labou?r practices?|nlrb|weingarten rights",
    "(?:teamsters|seiu|afscme|uaw|unison|unite|gmb) (?:local|membership|union|rep|branch)",
)
_WHISTLE = (
    f"(?:report|reporting|expose) {_GAP}(?:by|at|against) {_EMPLOYER}|{_EMPLOYER} {_GAP}{_WRONG}",
    "(?:confidential|anonymous) reporting|false claims act|public interest disclosure",
    "whistle ?blow(?:ers?|ing)?|blow(?:ing)? the whistle|protected disclosure|qui tam|sec tips?",
    "(?:ethics|compliance|integrity|fraud|speak ?up|inspector general) (?:hot ?|help ?)?line",
    "speak ?up policy|ethicspoint|(?:osha|eeoc|inspector general|ombudsman) complaints?",
    f"report(?:ing)? (?:{_EMPLOYER}|(?:suspected |workplace |sexual |accounting )?{_WRONG})",
    f"(?:report|reporting|complain|complaint|concerns?|tell) {_FAR}anonymously",
    f"(?:i|to) (?:tell|report|contact|raise) {_GAP}{_WRONG}",
    "anonymous (?:\\w+ )?(?:complaint|tip|hotline)|anonymous ethics report",
    "retaliation (?:for|after) (?:reporting|complaining|raising)",
)
_ANY = re.compile(rf"\b(?:{'|'.join(PERSONAL + _HEALTH + _UNION + _WHISTLE)})\b")


def is_listed(search):
    return bool(_ANY.search(" ".join(re.findall(r"[^\W_]+", search.casefold()))))
