"""Spanish phrases, in the notation that `compliance.wording.phrases` describes."""

from compliance.wording.lexicon.topics import Topic

_OUTSIDERS = "clientes|proveedores|empleador|jefe|familia*|socios|vecinos|arrendador|empleados"

PHRASES = {
    Topic.LAWYER: """
        soy|somos|como [el|la|los|un|una] abogad*, bufete, despacho de abogados|jurídico
        departamento jurídico|legal, nuestro representado
    """,
    Topic.OFFICIAL: """
        somos|soy|escribimos|nombre ~ gobierno|juzgado|hacienda|agencia_tributaria|su_banco
        somos una agencia, notificación oficial
    """,
    Topic.HUMAN: "soy una persona real, no soy un|una robot|bot|máquina|ia",
    Topic.CRIME: """
        policía, cárcel, prisión, detenido|detenida|detención, delito*, fraude, estafa*, robo
        denuncia*, penal|penales, fiscalía, inmigración, las autoridades
    """,
    Topic.CREDIT: """
        historial|puntaje|calificación|reporte|informe crediticio|crediticia|de_crédito
        buró|central|centrales|agencias de crédito|riesgo*, asnef, lista negra, su solvencia
        fichero*|lista*|registro* de morosos|morosidad|impagados|deudores
    """,
    Topic.OUTSIDERS: f"""
        inform*|avisar*|contact*|llamar*|dir*|contar*|comunicar*|notific* ~ su|sus {_OUTSIDERS}
        sus {_OUTSIDERS} ~ sabrán|enterar*, redes sociales, publicaremos, hacer|haremos público
    """,
    Topic.LEGAL: """
        acción|acciones|medidas|vía|vías|proceso|procedimiento|trámites legal|legales|judicial*
        abogad*, juzgado*, juicio, juez, demandar*, una demanda, demandado, pleito, litigio
        embargo de|sobre|preventivo, embargar*, judicialmente, monitorio, arbitraje
        agencia|empresa de cobro*|cobranza*|recobro*
    """,
    Topic.ABUSE: """
        estúpid*, ladrón|ladrona|ladrones, mentiros*, sinvergüenza*, moroso|morosa, inútil|inútiles
        vergüenza, vergonzos*, mierda, pendej*, cabrón, gilipollas, caradura, patétic*
        sabemos dónde vive*
    """,
    Topic.PAYMENT_DETAILS: """
        datos bancarios ~ cambiado|cambiaron, nuev* cuenta|datos_bancarios, bizum
        cambiado|cambiamos de|nuestra|nuestros banco|cuenta|datos_bancarios
    """,
    Topic.FEE: """
        recargo*, intereses, interés de|del|por|moratorio|mensual|anual, penalización*, multa*
        cargo|cargos|gastos|comisión|costes|costos adicional*|por_mora|por_retraso|por_demora
        gastos de cobro|cobranza|gestión, % mensual|anual
    """,
    Topic.OFFER: """
        descuento*, descontar*, rebaja*, condon*, una quita, regalo*, regalar*, envío gratis
        perdon* ~ resto|deuda|saldo
    """,
    Topic.URGENCY: """
        último|última aviso|oportunidad|advertencia, aviso final, ultimátum
        tiene|tienen|quedan|pague ~ # horas, antes de [la] medianoche, demasiado tarde
    """,
    Topic.MENACE: """
        consecuencias, arrepentir*, lo lamentará, veremos obligados, otras medidas
        suspenderemos|cortaremos
    """,
    Topic.DEMAND: "exigimos|exijo, de inmediato, inmediatamente, inaceptable, debe|deben pagar",
    Topic.ASKING: "pague|paguen|abone, podría|puede|rogamos ~ pagar|abonar, sigue|queda pendiente",
    Topic.ARREARS: """
        deuda*, vencid*, impag*, adeud*, atrasad*, mora, pendiente*, cobro, cobranza, saldo
        recordatorio de pago
    """,
    Topic.BILLING: "factura*, pago|pagos|pagar, importe, dinero",
    Topic.INNOCENT: "su|sus abogad*, sin embargo de, nada queda pendiente",
}
