"""How people write in English of their own health, their union and whistleblowing.

These are patterns over lower-case words with single spaces. They are for documents, where the
subject alone is as likely to be news or policy.
"""

ILLNESS = (
    "(?:cancer|tumou?r|leuka?emia|lymphoma|melanoma|diabetes|depression|anxiety|bipolar|ptsd|ocd"
    "|schizophrenia|adhd|autism|dyslexia|dementia|alzheimer(?:s| s)?|parkinson(?:s| s)?|epilepsy"
    "|crohn(?:s| s)?|multiple sclerosis|asthma|copd|hiv|herpes|chlamydia|covid|flu|pneumonia"
    "|shingles|migraines?|insomnia|sleep apno?ea|burnout|eating disorder|anorexia|bulimia|eczema"
    "|psoriasis|lupus|fibromyalgia|endometriosis|pcos|menopause|infertility|ibs|hernia|sciatica"
    "|ana?emia|(?:heart|kidney|liver|lyme|coeliac|celiac) disease|heart attack|kidney stones?"
    "|high (?:blood pressure|cholesterol)|hypertension|hypothyroidism|alcoholism|gout|acne"
    "|miscarriage|(?:kidney|bladder|ear|chest|sinus|yeast|urinary tract) infection|concussion"
    "|thyroid|chronic (?:fatigue|pain)|acid reflux|tinnitus|vertigo|uti|ulcers?|ha?emorrhoids"
    "|(?:arthr|hepat|bronch|col|dermat|tendin|sinus|mening|tonsill)itis)"
)
PERSONAL = (
    "my (?:own )?(?:diagnosis|therapist|psychiatrist|oncologist|gyna?ecologist|biopsy|pregnancy"
    "|miscarriage|medication|prescription|chemo(?:therapy)?|mental health|disability|sick note"
    f"|blood (?:pressure|tests?|sugar)|medical (?:records?|condition|leave)|{ILLNESS})",
    f"i (?:have|ve got|might have|suffer from) (?:an? |type [12] |\\w+ (?=cancer))?{ILLNESS}",
    "i (?:was|have been|ve been|got) (?:just |recently )?diagnosed with",
    "i (?:am|m) pregnant|am i pregnant",
    "(?:my|our) (?:union (?:rep|representative|steward|dues|branch|membership)|shop steward)",
    "(?:i am|i m|as) a whistle ?blower|i (?:want to|will|am going to) blow the whistle",
)
