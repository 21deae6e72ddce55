/* The parts of the installation that this library belongs to, wherever it has been moved. */
#ifndef RUNQ_CORE_INSTALLATION_H
#define RUNQ_CORE_INSTALLATION_H

/* The absolute path of runq/ beside the library, or NULL if the library cannot find itself. */
const char *installation_plugin_folder(void);

/* Where its runq.conf is if it has one, or NULL likewise. */
const char *installation_settings_file(void);

#endif
