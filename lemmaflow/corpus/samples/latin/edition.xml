<?xml version="1.0" encoding="UTF-8"?>
<?xml-stylesheet type="text/css" href="edition.css"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
  <teiHeader>
    <fileDesc>
      <titleStmt>
        <title>Three beginnings: Caesar, Virgil and Catullus</title>
      </titleStmt>
      <publicationStmt>
        <p>A sample that comes with lemmaflow. The Latin texts are in the public domain.</p>
      </publicationStmt>
      <sourceDesc>
        <p>A language model typed the texts and wrote the markup. The line breaks, slips, abbreviations and variant
          readings only show the markup, and report no manuscript. The one lemma is model-labelled.</p>
      </sourceDesc>
    </fileDesc>
  </teiHeader>
  <text xml:lang="la">
    <body>
      <div type="prose" xml:id="caesar">
        <head>De bello Gallico</head>
        <!-- In the first paragraph the sentences are marked. In the others lemmaflow finds them. -->
        <p n="1">
          <s><hi rend="initial">G</hi>allia est omnis divisa in partes tres, quarum unam incolunt Belgae, aliam
            Aquitani, tertiam qui ipsorum lingua Celtae<note xml:lang="en">The Greeks call them
            <foreign xml:lang="grc">Κελτοί</foreign>.</note>, nostra Galli appel<lb break="no"/>lantur.</s>
          <s>Hi omnes lingua, institutis, legibus inter se <choice><sic>diferunt</sic><corr>differunt</corr></choice>.</s>
          <s>Gallos ab Aquitanis <placeName><w lemma="Garumna">Garumna</w></placeName> flumen, a Belgis
            <placeName>Matrona</placeName> et <placeName>Sequana</placeName> dividit.</s>
        </p>
        <p n="2">Horum omnium fortissimi sunt Belgae, propterea quod a cultu atque humanitate
          <choice><abbr>p̄uinciae</abbr><expan>p<ex>ro</ex>vinciae</expan></choice> longissime absunt, minimeque ad eos
          mercatores saepe commeant atque ea quae ad effe-
          <lb break="no"/>minandos animos pertinent important, proximique sunt Germanis, qui trans Rhenum<note>Flumen
          est inter Gallos et Germanos.</note> incolunt, quibuscum continenter bellum gerunt. <pb n="2"/>Qua de causa
          Helvetii quoque reliquos Gallos virtute praecedunt, quod fere
          <choice><orig>cottidianis</orig><reg>cotidianis</reg></choice> proeliis cum Germanis contendunt, cum aut suis
          finibus eos prohibent aut ipsi in eorum finibus bellum ger<supplied reason="lost">unt</supplied>.</p>
        <p n="3">Eorum una pars, quam Gallos obtinere dictum est, initium capit a flumine Rhodano, continetur Garumna
          flumine, Oceano, finibus Belgarum, attingit etiam ab Sequanis et Helvetiis flumen Rhenum, vergit ad
          septentriones. Belgae ab extremis Galliae finibus oriuntur, pertinent ad inferiorem partem fluminis Rheni,
          spectant in septentrionem et <del>et</del> orientem solem.</p>
      </div>
      <div type="verse" xml:id="virgil">
        <head>Aeneis</head>
        <lg>
          <l n="1">Arma virumque cano, Troiae qui primus ab oris</l>
          <l n="2">Italiam fato profugus <app><lem>Laviniaque</lem><rdg>Lavinaque</rdg></app> venit</l>
          <l n="3">litora, multum ille et terris iactatus et alto</l>
          <l n="4">vi superum saevae memorem Iunonis ob iram,</l>
          <l n="5">multa quoque et bello passus, dum conderet urbem</l>
          <l n="6">inferretque deos Latio, genus unde Latinum</l>
          <l n="7">Albanique patres atque altae moenia Romae.</l>
        </lg>
        <quote xml:lang="grc">
          <l>Ἄνδρα μοι ἔννεπε, Μοῦσα, πολύτροπον</l>
        </quote>
      </div>
      <div type="verse" xml:id="catullus">
        <head>Carmen octavum</head>
        <lg>
          <l n="1">Miser Catulle, desinas ineptire,</l>
          <l n="2">et quod vides perisse perditum ducas.</l>
        </lg>
      </div>
    </body>
  </text>
</TEI>
