"""What the elements of TEI P5 mean for reading running text, and where its schema allows `<w>` and `<pc>`."""


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# These begin and end a passage. Verse lines do not, since sentences run over them.
BLOCKS = _names(
    "ab argument back bibl body byline castItem cell closer dateline div div1 div2 div3 div4 div5 div6 div7 docAuthor "
    "docImprint docTitle epigraph front group head item label lg list opener p row s salute signed sp speaker table "
    "text titlePage titlePart trailer u"
)
ASIDES = _names("figure fw note stage")  # read on their own, while the text around them goes on
BREAKS = _names("cb gb lb milestone pb")
BETWEEN_WORDS = _names("addrLine address gap l q quote said space")
WORDS = _names("w pc")
# Of these alternatives one is read: the first that has a preferred name, or else the first.
ALTERNATIVES = {"choice": ("corr", "reg", "expan"), "app": ("lem",), "rdgGrp": ("lem",)}
# These hold identifiers, measures and descriptions. They may hold no <w>, so they are not read, and part words.
DATA = _names(
    "activity age altIdent att authority channel classCode collection constitution constraint creation defaultVal "
    "depth derivation dim domain f factuality funder geo gi height ident idno institution interaction langKnown "
    "language locale locus measureGrp meeting memberOf msName oRef outputRendition pRef postBox postCode preparedness "
    "principal purpose repository resp series span sponsor string tag val valDesc width witness"
)
UNREAD = DATA | _names(
    "am binaryObject code del desc eg egXML figDesc formula include index interp math metamark surplus svg teiHeader "
    "wit witDetail"
)
# These are read, but may have no <w> as a child, so it goes around them.
WITHOUT_WORDS = _names("c choice ex g m subst")
_IN_MARK = _names(
    "abbr add am c choice corr damage del ex expan g handShift mod orig redo reg restore retrace secl sic subst "
    "supplied surplus unclear undo"
)
_IN_WORD = _IN_MARK | BREAKS | _names("addSpan anchor app caesura damageSpan delSpan hi index m metamark pc rhyme seg")
# What a new element may enclose. Around any other markup, a word is marked in parts.
MAY_HOLD = {"pc": _IN_MARK, "w": _IN_WORD}
