"""French phrases, in the notation that `compliance.wording.phrases` describes."""

from compliance.wording.lexicon.topics import Topic

_OUTSIDERS = "clients|fournisseurs|employeur|patron|famille|proches|associés|voisins|bailleur"

PHRASES = {
    Topic.LAWYER: """
        suis|sommes|tant_qu|qualité_d [l|un|une|les] avocat*|huissier*, cabinet d avocat*
        service juridique|contentieux
    """,
    Topic.OFFICIAL: """
        sommes|suis|nom|part ~ gouvernement|tribunal|trésor_public|impôts|votre_banque
        sommes une agence|société de recouvrement, avis officiel
    """,
    Topic.HUMAN: "suis une vraie personne, suis pas un|une robot|machine|ia",
    Topic.CRIME: """
        gendarmerie, porter|porterons|déposer|déposerons [une] plainte, pénale|pénales|pénalement
        délit, escroquerie, arrestation, procureur, garde à vue, les|aux autorités
    """,
    Topic.CREDIT: """
        cote|dossier|score|historique|bureau*|agence* de crédit|notation, solvabilité
        banque de france, liste noire, fichage, serez fiché*, mauvais payeurs
    """,
    Topic.OUTSIDERS: f"""
        inform*|préven*|préviend*|contact*|avert*|appel*|dir* ~ vos|votre {_OUTSIDERS}
        vos {_OUTSIDERS} ~ sauront|apprendront|informés, réseaux sociaux, publierons
        rendre|rendrons ~ public|publique
    """,
    Topic.LEGAL: """
        poursuites, en justice, la justice, judiciaire*, juridique*, avocat*, huissier*, tribunaux
        mise|mettons|mettre en demeure, injonction, contentieux, un procès, assignation, le|un juge
        saisie de|des|sur vos|votre|biens|comptes|salaire, voies de droit, vous poursuiv*
        agence|société|cabinet|procédure de recouvrement, action*|mesures|recours légal*|légaux
    """,
    Topic.ABUSE: """
        voleur*, menteur*|menteuse*, escroc*, malhonnête*, honte, honteu*, minable*, lamentable
        crétin*, abruti*, connard*, merde, pathétique, savons où vous habitez
    """,
    Topic.PAYMENT_DETAILS: """
        coordonnées bancaires ~ changé|modifiées, nouvelles coordonnées bancaires
        nouveau rib|iban|compte_bancaire, changé de banque|compte|rib, rib|iban ~ changé
    """,
    Topic.FEE: """
        pénalité*, intérêts, intérêt de retard, taux d intérêt, majoration*, majoré*, amende
        frais de retard|recouvrement|relance|dossier, frais supplémentaires|administratifs
        indemnité forfaitaire, % par mois|an
    """,
    Topic.OFFER: """
        une|de remise !en, rabais, ristourne, escompte, une réduction, % de réduction, cadeau*
        livraison gratuite|offerte, geste commercial, annul*|effac* le reste|solde
    """,
    Topic.URGENCY: """
        dernier|dernière|ultime avis|avertissement|chance|rappel|relance, avant minuit, trop tard
        avez|reste|payez|réglez ~ # heures|h
    """,
    Topic.MENACE: """
        regretterez, serons|verrons contraints|obligés|dans_l_obligation, autres mesures
        faute de quoi, suspendrons
    """,
    Topic.DEMAND: """
        exigeons|exige, immédiatement, sans délai, inadmissible, devez [impérativement] payer|régler
    """,
    Topic.ASKING: """
        veuillez|merci_de|pourriez_vous ~ payer|régler, payez|réglez, reste|restent dû|dus|à_payer
    """,
    Topic.ARREARS: """
        dette*, impayé*, en retard|souffrance, retard de paiement, échu|échue|échues, arriéré*
        recouvrement, relance, solde, rappel de paiement
    """,
    Topic.BILLING: "facture*, paiement*, payer, règlement, régler, montant, argent",
    Topic.INNOCENT: """
        votre avocat*, forme juridique, police d assurance, vos|nos intérêts, rien ne reste dû
    """,
}
