package org.hivemerge.it.rights;

import javax.security.sasl.AuthenticationException;
import org.apache.hive.service.auth.PasswdAuthenticationProvider;

/** Lets in one user with one password. PasswordIT compiles it against the server's own jars. */
public final class OnePassword implements PasswdAuthenticationProvider {
  @Override
  public void Authenticate(String user, String password) throws AuthenticationException {
    if (!user.equals("loader") || !password.equals("right; secret#1")) {
      throw new AuthenticationException("Wrong user or password");
    }
  }
}
