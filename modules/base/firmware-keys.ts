/** Where the firmware's own settings are in NVS. The library reads the allowlist, the blocklist and `tls_ca`. */
export const NAMESPACE = "app";

export const KEYS = Object.freeze({
  ssid: "wifi_ssid",
  password: "wifi_password",
  ntpServer: "ntp_server",
});
