"""English irregular verbs. A corpus has too few of each for a network to learn their lemmas."""

# Without the forms that are verbs of their own too, such as "found", "lay" and "wound": there the network decides.
_VERBS = """
arise arose arisen, awake awoke awoken, bear borne, beat beaten, become became, befall befell befallen,
begin began begun, behold beheld, bend bent, beseech besought, bid bade bidden, bite bit bitten, bleed bled,
blow blew blown, break broke broken, breed bred, bring brought, build built, burn burnt, buy bought, catch caught,
choose chose chosen, cling clung, come came, creep crept, deal dealt, dig dug, dive dove, draw drew drawn, dream dreamt,
drink drank drunk, drive drove driven, dwell dwelt, eat ate eaten, fall fallen, feed fed, feel felt, fight fought,
flee fled, fling flung, fly flew flown, forbid forbade forbidden, foresee foresaw foreseen, foretell foretold,
forget forgot forgotten, forgive forgave forgiven, forgo forwent forgone, forsake forsook forsaken, freeze froze frozen,
give gave given, grow grew grown, hang hung, hear heard, hew hewn, hide hid hidden, hold held, keep kept, kneel knelt,
know knew known, lay laid, lead led, lean leant, leap leapt, learn learnt, lend lent, lie lain, light lit, lose lost,
mean meant, meet met, mislead misled, mistake mistook mistaken, misunderstand misunderstood, mow mown,
outdo outdid outdone, outgrow outgrew outgrown, outrun outran, outsell outsold, overcome overcame,
overdo overdid overdone, overhear overheard, overpay overpaid, override overrode overridden, overrun overran,
oversee oversaw overseen, oversleep overslept, overtake overtook overtaken, overthrow overthrew overthrown,
overwrite overwrote overwritten, partake partook partaken, pay paid, plead pled, prove proven, rebuild rebuilt,
redo redid redone, remake remade, repay repaid, resell resold, retake retook retaken, retell retold, rethink rethought,
rewrite rewrote rewritten, ride rode ridden, ring rang rung, rise rose risen, run ran, seek sought, sell sold,
send sent, sew sewn, shake shook shaken, shear shorn, shine shone, shoot shot, show shown, shrink shrank shrunk,
sing sang sung, sink sank sunk, sit sat, slay slain, sleep slept, slide slid, sling slung, slink slunk,
smite smote smitten, sneak snuck, sow sown, speak spoke spoken, speed sped, spell spelt, spend spent, spill spilt,
spin spun, spit spat, spoil spoilt, spring sprang sprung, stand stood, steal stole stolen, stick stuck, sting stung,
stink stank stunk, strew strewn, stride strode, strike struck stricken, string strung, strive strove striven,
swear swore sworn, sweep swept, swell swollen, swim swam swum, swing swung, teach taught, tear tore torn, tell told,
think thought, throw threw thrown, tread trod trodden, undergo underwent undergone, understand understood,
undertake undertook undertaken, underwrite underwrote underwritten, undo undid undone, unwind unwound, uphold upheld,
wake woke woken, wear wore worn, weave wove woven, weep wept, win won, withdraw withdrew withdrawn, withhold withheld,
withstand withstood, wring wrung, write wrote written
"""

#: Language to a verb's form to its lemma.
IRREGULAR_VERBS = {"en": {form: lemma for lemma, *forms in map(str.split, _VERBS.split(",")) for form in forms}}
