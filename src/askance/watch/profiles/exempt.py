"""Matters that are nobody's business: a person's health, their union, and whistleblowing."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from askance.watch.events import Event

_ILLNESS = (
    "cancer|diabetes|depression|anxiety|hiv|adhd|autism|bipolar|epilepsy|asthma|migraines?|ptsd"
    "|a tumou?r|burnout|an eating disorder|multiple sclerosis"
)
_UNION = "(?:a |the |our |my )?(?:trades? |labou?r |workers? )"
# What people write about themselves. These exempt a document too.
_PERSONAL = (
    "my (?:own )?(?:diagnosis|therapist|psychiatrist|oncologist|gynaecologist|gynecologist|biopsy"
    "|pregnancy|miscarriage|medication|prescription|chemo(?:therapy)?|mental health|disability"
    f"|blood (?:pressure|tests?|sugar)|medical (?:records?|condition|leave)|sick note|{_ILLNESS})",
    f"(?:i have|do i have|i was diagnosed with|i ve been diagnosed with) (?:{_ILLNESS})",
    "i (?:am|m) pregnant|am i pregnant",
    "(?:my|our) (?:union (?:rep|representative|steward|dues|branch|membership)|shop steward)",
    "(?:i am|i m|as) a whistle ?blower|i (?:want to|will|am going to) blow the whistle",
)
# What people search for. In a document, these are as likely to be news or policy.
_SOUGHT = (
    f"(?:symptoms|signs) of (?:\\w+ )?(?:{_ILLNESS}|pregnancy)",
    f"(?:{_ILLNESS}|pregnancy) (?:symptoms|support groups?|medication|treatment options)",
    "(?:chemo(?:therapy)?|antidepressants?) side effects|side effects of (?:chemo|antidepress)\\w*",
    "(?:sick|medical|maternity) leave|employee assistance program(?:me)?|occupational health",
    "(?:abortion|fertility|ivf|rehab|std|sexual health) clinics?|(?:hiv|std|pregnancy) test",
    "(?:suicide|crisis) (?:hotline|helpline)|suicidal thoughts|alcoholics anonymous",
    "(?:therapists?|psychiatrists?|oncologists?|doctors?) near me|doctors? (?:s )?appointment",
    "mental health (?:support|help|leave|counsell?ing|days?)",
    f"(?:join|joining|form|forming|start|starting|contact) {_UNION}union",
    "(?:join|joining|form|forming|start|starting|organi[sz]e) (?:a|the) union"
    "(?:$| at work| at my| in my workplace)",
    "union (?:rep|representative|steward|dues|organi[sz]er|organi[sz]ing|membership|grievance)s?",
    "shop steward|works council|unioni[sz](?:e|ing) (?:my|our|a|the) (?:workplace|office|team)",
    "collective bargaining (?:rights|agreement)|strike ballot",
    "whistle ?blow(?:ers?|ing)|blow(?:ing)? the whistle|(?:ethics|speak up) (?:hotline|helpline)",
    "report(?:ing)? (?:my|our) (?:employer|boss|manager|company)|protected disclosure",
)
_WORD = re.compile(r"[^\W_]+")
_UNSPACED = re.compile("([\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff])")  # Thai, Japanese, Chinese.


class Exempt:
    """`categories` are the model's. `phrases` match whole words, in any case."""

    def __init__(
        self, categories: Sequence[str] = (), phrases: Sequence[str] = (), *, built_in: bool = True
    ) -> None:
        self.categories, self.phrases, self.built_in = categories, phrases, built_in
        own = [f"{re.escape(words)}(?:e?s)?" for words in map(_words, phrases) if words]
        self._in_documents = _any_of([*own, *_PERSONAL * built_in])
        self._in_searches = _any_of([*own, *(_PERSONAL + _SOUGHT) * built_in])

    def has_phrase(self, event: Event) -> bool:
        return any(
            text and pattern.search(_words(text))
            for text, pattern in (
                (event.query, self._in_searches),
                (event.led_by, self._in_searches),
                (event.file, self._in_documents),
                (event.text, self._in_documents),
            )
        )


def _any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(patterns) or '(?!)'})\b")


def _words(text: str) -> str:
    if not text.isascii():
        text = _UNSPACED.sub(r" \1 ", unicodedata.normalize("NFKC", text))
    return " ".join(_WORD.findall(text.casefold()))
