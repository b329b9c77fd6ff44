// On a system without a locale WebKit reports "C", which Intl refuses. uPlot hands it to Intl as it
// loads, so this module must load first.
if (navigator.language === "C") Object.defineProperty(navigator, "language", { value: "en" });
