/*
 * libcuwhy: will the CUDA code in a file run on a given GPU and driver?
 *
 * The library never prints, exits or starts a process, and has no global state: separate reports
 * may be used from separate threads. It reads the file, and never loads it.
 */
#ifndef CUWHY_H
#define CUWHY_H

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cuwhy_report cuwhy_report;

/* Such as "0.1.0". */
const char *cuwhy_version(void);

/*
 * Checks a file or folder. `gpu` is a compute capability ("8.6") or a name ("RTX 3090"). `driver`
 * is a release ("535.161.07"), a CUDA level ("12.2"), or NULL for one that is new enough.
 * Returns NULL only when memory runs out. Free the result with cuwhy_report_free.
 */
cuwhy_report *cuwhy_check(const char *path, const char *gpu, const char *driver);

/*
 * "runs", "jit", "partial", "no-cuda", "unknown" or "fails". A path, GPU or driver that cannot be
 * read gives "unknown". All strings live as long as the report.
 */
const char *cuwhy_report_verdict(const cuwhy_report *report);

/* The most important finding: its cause, its CUDA error and one line of text. NULL or 0 if none. */
const char *cuwhy_report_cause(const cuwhy_report *report);
int cuwhy_report_error(const cuwhy_report *report);
const char *cuwhy_report_summary(const cuwhy_report *report);

/* Accepts NULL. */
void cuwhy_report_free(cuwhy_report *report);

#ifdef __cplusplus
}
#endif

#endif
